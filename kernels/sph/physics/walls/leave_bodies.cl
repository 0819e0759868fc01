// Moves a fluid particle to `clearance` spacings before the nearest facet, if it is not that far.
__kernel void leave_bodies(uint count, real clearance, __global fluid_halo *halo_fields,
                           __global const fluid_local *local_fields,
                           __global const wall_halo *wall_halo_fields, __global const uint *wall_starts,
                           cell_window window, sph_constants kc) {
    TAKE_ITEM(own_row, count);
    LOAD_REBUILD_POSITION(rebuild_position, local_fields, own_row);
    if (!owns(rebuild_position, &window))
        return;
    const fluid_halo a = halo_fields[own_row];
    const footprint print = footprint_at(rebuild_position, &window);
    real nearest = 1, way[DIMENSIONS] = {0};
    FOR_CANDIDATES (row, &print, wall_starts, &window, &kc) {
        const wall_halo b = wall_halo_fields[row];
        if (!(b.surface & SURFACE_FACET))
            continue;
        const pair p = empty_pair(a.position, b.position, &kc);
        const facet_view view = view_facet(&p, b.facet_area, &kc);
        const real beyond = beyond_disc(&view), square = fma(view.height, view.height, beyond * beyond);
        if (square < nearest) {
            nearest = square;
            FOR_AXES (axis)
                way[axis] = beyond < clearance ? larger(clearance - view.height, 0) * view.normal[axis] : 0;
        }
    }
    FOR_AXES (axis)
        halo_fields[own_row].position[axis] = moved_by(a.position[axis], way[axis] * kc.spacing, axis, &kc);
}
