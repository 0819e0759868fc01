// The wall particles of bodies: their start, and their places at each stage.

SPH_INLINE void note_home(__global const wall_halo *fields, __global wall_local *locals) {
    FOR_AXES (axis) {
        locals->home[axis] = locals->anchor[axis];
        locals->home_area[axis] = fields->facet_area[axis];
    }
}

// Notes each particle's home, and how deep a facet starts in another body, which is then its way of touching.
__kernel void start_walls(uint count, __global const wall_halo *halo_fields,
                          __global wall_local *local_fields, __global const uint *starts,
                          __global const body_constants *bodies, cell_window window, sph_constants kc,
                          body_shared shared) {
    TAKE_ITEM(own_row, count);
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, own_row);
    note_home(halo_fields + own_row, local_fields + own_row);
    if (!(halo_fields[own_row].surface & SURFACE_FACET) || !owns(rebuild_position, &window))
        return;
    const wall_search search = {halo_fields, local_fields, starts, bodies, &window, &kc, &shared};
    real overlap = 0;
    for (uint least = 0; least < BODY_COUNT;) {
        const touch found = next_touch(&search, own_row, least);
        overlap = fmax(overlap, found.depth);
        least = found.other + 1;
    }
    local_fields[own_row].overlap = overlap;
}

SPH_INLINE void turn_facet(__global const body_pose *pose, __global wall_halo *fields,
                           __global wall_local *locals) {
    const real3 area = turned(TURN(pose), PADDED(locals->home_area));
    FOR_AXES (axis) {
        fields->facet_area[axis] = along(area, axis);
        locals->wall_spin[axis] = pose->spin[DIMENSIONS == 3 ? axis : 2];
    }
}

// Takes unsorted rows from their homes to where their bodies are.
__kernel void catch_up_walls(SCENE_ARGUMENTS, uint count, __global wall_halo *halo_fields,
                             __global wall_local *local_fields) {
    TAKE_ITEM(row, count);
    __global wall_local *locals = local_fields + row;
    note_home(halo_fields + row, locals);
    if (locals->solid >= BODY_COUNT || bodies[locals->solid].kind == FIXED)
        return;
    __global const body_pose *pose = poses + locals->solid;
    const real3 lever = lever_of(locals, bodies + locals->solid, &kc);
    LOAD_REBUILD_POSITION(home, local_fields, row);
    coordinate position[DIMENSIONS];
    displace(home, displacement_of(pose, lever), position, &kc, &shared);
    turn_facet(pose, halo_fields + row, locals);
    FOR_AXES (axis) {
        halo_fields[row].position[axis] = locals->anchor[axis] = position[axis];
        halo_fields[row].motion[axis] = along(velocity_at(pose, turned(TURN(pose), lever)), axis);
    }
}

// Halo rows are placed too, which saves an exchange. They move and are held as the fluid's are, so a
// staggered kick changes their velocity alone.
__kernel void place_walls(SCENE_ARGUMENTS, uint count, __global wall_halo *halo_fields,
                          __global wall_local *local_fields, cell_window window, uint ends_step,
                          __global step_reductions *reductions, uint reduction_slot) {
    TAKE_ITEM(row, count);
    __global wall_local *locals = local_fields + row;
    if (locals->solid >= BODY_COUNT || bodies[locals->solid].kind == FIXED)
        return;
    __global const body_pose *pose = poses + locals->solid;
    __global step_reductions *reduced = reductions + reduction_slot;
    const real3 lever = lever_of(locals, bodies + locals->solid, &kc), arm = turned(TURN(pose), lever);
    const real3 spin = VECTOR(pose->spin);
    real3 velocity = velocity_at(pose, arm);
    real3 acceleration = VECTOR(pose->acceleration) + outer(VECTOR(pose->angular_acceleration), arm) +
                         outer(spin, outer(spin, arm));
    coordinate home[DIMENSIONS], position[DIMENSIONS];
    FOR_AXES (axis)
        home[axis] = locals->home[axis];
    if (!displace(home, displacement_of(pose, lever), position, &kc, &shared))
        velocity = acceleration = 0;

    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    const real3 drift = vector_between(position, rebuild_position, &kc);
    const real drift_squared = inner(drift, drift), speed_squared = inner(velocity, velocity);
    if (!(speed_squared < kc.highest_speed * kc.highest_speed)) {
        atomic_max(&reduced->feature_fault, locals->solid + 1);
        return;
    }
    if (IS_STAGGERED && !ends_step) {
        FOR_AXES (axis)
            halo_fields[row].motion[axis] = along(velocity, axis);
        return;
    }
    if (HOLDS && drift_squared > kc.leeway * kc.leeway) {
        const real share = kc.leeway / sqrt(drift_squared);
        FOR_AXES (axis)
            position[axis] = moved_by(rebuild_position[axis], share * along(drift, axis), axis, &kc);
        if (owns(rebuild_position, &window))
            atomic_inc(&reduced->held);
    }
    turn_facet(pose, halo_fields + row, locals);
    FOR_AXES (axis) {
        halo_fields[row].position[axis] = position[axis];
        halo_fields[row].motion[axis] = along(velocity, axis);
        locals->acceleration[axis] = along(acceleration, axis);
    }
    if (ends_step) {
        raise_to(&reduced->speed, speed_squared);
        raise_to(&reduced->sound, speed_squared / (shared.most_mach_number * shared.most_mach_number));
        raise_to(&reduced->acceleration, inner(acceleration, acceleration));
        raise_to(&reduced->drift, drift_squared);
    }
}

// For a snapshot, which shows the parts of cells and the facets of sheets. Other rows get the key `beyond`,
// which sorts them last.
__kernel void list_moving_ids(uint count, __global const wall_halo *halo_fields,
                              __global const wall_local *local_fields, __global const body_constants *bodies,
                              cell_window window, ulong beyond, __global ulong *ids, __global uint *rows,
                              __global uint *total) {
    TAKE_ITEM(row, count);
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    const uint solid = local_fields[row].solid;
    const bool is_listed = solid < BODY_COUNT && bodies[solid].kind != FIXED &&
                           owns(rebuild_position, &window) &&
                           (CELL_SHARE(halo_fields + row) > 0 || (halo_fields[row].surface & SURFACE_THIN));
    ids[row] = is_listed ? local_fields[row].id : beyond;
    rows[row] = row;
    if (is_listed)
        atomic_inc(total);
}
