// A solid's coat is its wall particles. Each rides on a place in a cell. A ghost lies beyond the solid, so it
// keeps an offset from the surface, which turns with the cell.

SPH_INLINE real3 shift_at(__global const cell_links *links, __global const node_state *nodes,
                          const real3 *modes) {
    return nodes[links->nodes[0]].shift.xyz + (nodes[links->nodes[0]].shift_carry.xyz + modes[0]);
}

// The liquid's continuity takes the mean velocity of the step, so its work on the solid is what the solid
// gets. Halo rows are placed too, as in bodies/walls.cl.
__kernel void place_coat(uint count, __global wall_halo *halo_fields, __global wall_local *local_fields,
                         __global const solid_constants *solids, __global const cell_shape *shapes,
                         __global const cell_links *cells, __global const coat_links *coats,
                         __global const real4 *coat_places, __global const node_state *nodes, uint ends_step,
                         sph_constants kc, body_shared shared, __global step_reductions *reductions,
                         uint reduction_slot) {
    TAKE_ITEM(row, count);
    __global wall_local *locals = local_fields + row;
    __global wall_halo *fields = halo_fields + row;
    if (locals->coat == 0)
        return;
    const uint coat = locals->coat - 1;
    __global const cell_links *links = cells + coats[coat].cell;
    __global const solid_constants *solid = solids + links->solid;
    __global step_reductions *reduced = reductions + reduction_slot;
    const real3 place = coat_places[2 * coat].xyz, offset = coat_places[2 * coat + 1].xyz,
                inverse_size = shapes[coats[coat].cell].inverse_size.xyz;
    real3 modes[CORNERS], rates[CORNERS];
    FOR_EACH (corner, CORNERS)
        rates[corner] = nodes[links->nodes[corner]].mean_velocity.xyz;
    differentiate(rates, place, inverse_size);
    real3 velocity = from_grid(solid, rates[0]), acceleration = PADDED(locals->acceleration);
    const real speed_squared = inner(velocity, velocity);
    if (!(speed_squared < kc.highest_speed * kc.highest_speed)) {
        atomic_max(&reduced->feature_fault, BODY_COUNT + 1 + links->solid);
        return;
    }
    if (!ends_step) {
        // As for a free body, the pressure on the wall follows the acceleration slowly enough to be stable.
        if (kc.step_size > 0)
            acceleration +=
                solid->relaxation * (velocity - PADDED(fields->motion)) /
                    (kc.step_size / 2 + kc.last_weight) +
                solid->relaxation * (kc.last_weight / (kc.step_size / 2 + kc.last_weight) - 1) * acceleration;
        FOR_AXES (axis) {
            fields->motion[axis] = along(velocity, axis);
            locals->acceleration[axis] = along(acceleration, axis);
        }
        return;
    }

    displacement_in(links, nodes, 0, place, inverse_size, modes);
    const deformation at = deformation_of(modes);
    const real3 home_area = to_grid(solid, PADDED(locals->home_area));
    real3 shift = shift_at(links, nodes, modes), area = home_area, spin = 0;
    FOR_AXES (axis) {
        shift += along(offset, axis) * (at.f[axis] / sqrt(inner(at.f[axis], at.f[axis])) - unit_vector(axis));
        area += along(home_area, axis) * at.d[axis];
        spin += outer(at.d[axis] + unit_vector(axis), rates[1 << axis]) / 2;
    }
    coordinate home[DIMENSIONS], position[DIMENSIONS];
    FOR_AXES (axis)
        home[axis] = locals->home[axis];
    velocity += kc.step_size / 2 * acceleration;
    if (!displace(home, from_grid(solid, shift), position, &kc, &shared))
        velocity = 0;
    area = from_grid(solid, area);
    spin = inner(offset, offset) > 0 ? (real3)0 : from_grid(solid, spin);
    FOR_AXES (axis) {
        fields->position[axis] = position[axis];
        fields->motion[axis] = along(velocity, axis);
        fields->facet_area[axis] = along(area, axis);
        locals->wall_spin[axis] = along(spin, DIMENSIONS == 3 ? axis : 2);
    }
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, row);
    const real3 drift = vector_between(position, rebuild_position, &kc);
    raise_to(&reduced->speed, inner(velocity, velocity));
    raise_to(&reduced->sound,
             inner(velocity, velocity) / (shared.most_mach_number * shared.most_mach_number));
    raise_to(&reduced->drift, inner(drift, drift));
}

// The displacements or the velocities of a cell's corners.
__kernel void sample_corners(uint cell, uint of_velocity, __global const cell_links *cells,
                             __global const node_state *nodes, __global ulong *samples, uint slot) {
    TAKE_ITEM(item, CORNERS * DIMENSIONS);
    __global const node_state *node = nodes + cells[cell].nodes[item / DIMENSIONS];
    commit_value(samples, slot + item,
                 along(of_velocity ? node->velocity.xyz : node->shift.xyz, item % DIMENSIONS),
                 along(of_velocity ? node->velocity_carry.xyz : node->shift_carry.xyz, item % DIMENSIONS));
}

// Moves the site of a probe of the fluid, which started at `home`, with a place in a cell. A site is `stride`
// words that begin with its position.
__kernel void carry_site(uint site, uint stride, uint cell, real4 spot, real4 home,
                         __global const solid_constants *solids, __global const cell_links *cells,
                         __global const node_state *nodes, sph_constants kc, body_shared shared,
                         __global ulong *sites) {
    TAKE_ITEM(item, 1);
    real3 modes[CORNERS];
    displacement_in(cells + cell, nodes, 0, spot.xyz, (real3)0, modes);
    coordinate position[DIMENSIONS];
    locate(home.xyz + from_grid(solids + cells[cell].solid, shift_at(cells + cell, nodes, modes)), position,
           &kc, &shared);
    FOR_AXES (axis)
        sites[site * stride + axis] = position[axis];
}
