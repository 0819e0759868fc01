// The wall particles of bodies: their start, and their places at each stage.

// As wm_body_report in engine/sph/physics/bodies/state.h. The maxima are the bits of squares.
typedef struct {
    uint speed, acceleration, drift;
    uint held;
    uint fault; // one more than the index of a body that has blown up
} body_report;

// Notes each particle's home, and how deep it starts in a hollow of another body, which is then its way of
// touching. Drops those that lie so deep in their own body that no fluid can ever feel them.
__kernel void start_walls(uint count, __global const wall_record *records, __global wall_detail *details,
                          __global const uint *starts, __global const body_constants *bodies,
                          cell_window window, sph_numbers numbers, body_numbers shared) {
    const uint own_row = get_global_id(0);
    if (own_row >= count)
        return;
    LOAD_ANCHOR(anchor, details, own_row);
    FOR_AXES (axis)
        details[own_row].home[axis] = anchor[axis];
    const uint solid = details[own_row].solid;
    if (solid >= BODY_COUNT || !owns(anchor, &window))
        return;
    const footprint print = footprint_at(anchor, &window);
    real fellows = 0;
    FOR_CANDIDATES (row, &print, starts, &window, &numbers) {
        LOAD_ANCHOR(source, details, row);
        const real3 separation = vector_between(anchor, source, &numbers);
        if (details[row].solid == solid && sqrt(inner(separation, separation)) < shared.burial_radius)
            fellows++;
    }
    if (fellows >= shared.burial_count)
        details[own_row].id = DROPPED;
    const wall_search search = {records, details, starts, bodies, &window, &numbers, &shared};
    real overlap = 0;
    for (uint least = 0; least < BODY_COUNT;) {
        const touch found = next_touch(&search, own_row, least);
        overlap = fmax(overlap, found.depth);
        least = found.other + 1;
    }
    details[own_row].overlap = overlap;
}

SPH_INLINE void report_square(volatile __global uint *maximum, real square) {
    const uint bits = as_uint((float)square);
    if (bits > *maximum)
        atomic_max(maximum, bits);
}

// Halo rows are placed too, which saves an exchange. Like a fluid particle, one that outruns the forecast
// waits at the edge of its skin for the rebuild.
__kernel void place_walls(uint count, __global wall_record *records, __global wall_detail *details,
                          __global const body_constants *bodies, __global const body_pose *poses,
                          cell_window window, sph_numbers numbers, body_numbers shared, uint ends_step,
                          __global body_report *reports, uint report_slot) {
    const uint row = get_global_id(0);
    if (row >= count)
        return;
    __global wall_detail *detail = details + row;
    if (detail->solid >= BODY_COUNT || bodies[detail->solid].kind == FIXED)
        return;
    __global const body_pose *pose = poses + detail->solid;
    __global body_report *report = reports + report_slot;
    const real3 lever = lever_of(detail, bodies + detail->solid, &numbers), arm = turned(TURN(pose), lever);
    const real3 spin = VECTOR(pose->spin);
    real3 velocity = velocity_at(pose, arm);
    real3 acceleration = VECTOR(pose->acceleration) + outer(VECTOR(pose->angular_acceleration), arm) +
                         outer(spin, outer(spin, arm));
    coordinate home[DIMENSIONS], position[DIMENSIONS];
    FOR_AXES (axis)
        home[axis] = detail->home[axis];
    if (!displace(home, displacement_of(pose, lever), position, &numbers, &shared))
        velocity = acceleration = 0;

    LOAD_ANCHOR(anchor, details, row);
    const real3 drift = vector_between(position, anchor, &numbers);
    const real drift_squared = inner(drift, drift), speed_squared = inner(velocity, velocity);
    if (!(speed_squared < numbers.sound_speed * numbers.sound_speed)) {
        atomic_max(&report->fault, detail->solid + 1);
        return;
    }
    if (drift_squared > numbers.leeway * numbers.leeway) {
        const real share = numbers.leeway / sqrt(drift_squared);
        FOR_AXES (axis)
            position[axis] = moved_by(anchor[axis], share * along(drift, axis), axis, &numbers);
        if (owns(anchor, &window))
            atomic_inc(&report->held);
    }
    FOR_AXES (axis) {
        records[row].position[axis] = position[axis];
        records[row].motion[axis] = along(velocity, axis);
        detail->acceleration[axis] = along(acceleration, axis);
    }
    if (ends_step) {
        report_square(&report->speed, speed_squared);
        report_square(&report->acceleration, inner(acceleration, acceleration));
        report_square(&report->drift, drift_squared);
    }
}

// For a snapshot. Rows of the halo and of fixed solids get the key `beyond`, which sorts them last.
__kernel void list_moving_ids(uint count, __global const wall_detail *details,
                              __global const body_constants *bodies, cell_window window, ulong beyond,
                              __global ulong *ids, __global uint *rows, __global uint *total) {
    const uint row = get_global_id(0);
    if (row >= count)
        return;
    LOAD_ANCHOR(anchor, details, row);
    const uint solid = details[row].solid;
    const bool is_listed = solid < BODY_COUNT && bodies[solid].kind != FIXED && owns(anchor, &window);
    ids[row] = is_listed ? details[row].id : beyond;
    rows[row] = row;
    if (is_listed)
        atomic_inc(total);
}
