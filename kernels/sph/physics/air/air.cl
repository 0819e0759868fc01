// The borders of the pockets of air: the liquid's surface, and the dry facets of bodies.

__kernel void label_fluid(uint count, uint4 size, __global const fluid_halo *halo_fields,
                          __global fluid_local *local_fields, __global const uint4 *runs, cell_window window,
                          sph_constants kc) {
    TAKE_ITEM(row, count);
    const fluid_halo a = halo_fields[row];
    real screens[SCREEN_COUNT * SCREEN_SIZE] = {0};
    load_screens(halo_fields + row, screens);
    local_fields[row].air_pocket = nearest_pocket(a.position, screens, runs, size, &window, &kc);
}

#if HAS(wall, pocket_pressure)
// A facet has its pocket in `keeps_running`, above the bit that it starts with.
__kernel void label_facets(uint count, uint4 size, __global const wall_halo *halo_fields,
                           __global wall_local *local_fields, __global const uint4 *runs, cell_window window,
                           sph_constants kc) {
    TAKE_ITEM(row, count);
    const wall_halo a = halo_fields[row];
    real screens[SCREEN_COUNT * SCREEN_SIZE] = {0};
    split_facet(a.facet_area, screens);
    const uint pocket =
        a.surface & SURFACE_FACET ? nearest_pocket(a.position, screens, runs, size, &window, &kc) : 0;
    local_fields[row].keeps_running = (local_fields[row].keeps_running & 1) | pocket << 1;
}
#endif

__kernel void press(uint count, uint wall_count, __global fluid_halo *fluid_halo_fields,
                    __global const fluid_local *fluid_local_fields, __global wall_local *wall_local_fields,
                    __global const real *pressures) {
    TAKE_ITEM(row, count + wall_count);
    if (row < count)
        fluid_halo_fields[row].air_pressure = pressures[fluid_local_fields[row].air_pocket];
#if HAS(wall, pocket_pressure)
    else
        wall_local_fields[row - count].pocket_pressure =
            pressures[wall_local_fields[row - count].keeps_running >> 1];
#endif
}

// As in engine/sph/physics/air/pockets.c.
enum {
    BORDER_AREA,
    BORDER_FLUX,
    BORDER_SHORE,
    BORDER_PRESSURE,
    BORDER_VECTOR,
    BORDER_MOTION = BORDER_VECTOR + 3,
    BORDER_SUMS = BORDER_MOTION + 3
};

// The air does work on a liquid particle through its crowding, so the same area measures the change of
// volume.
__kernel void sum_borders(uint count, uint wall_count, __global const fluid_halo *fluid_halo_fields,
                          __global const fluid_local *fluid_local_fields,
                          __global const wall_halo *wall_halo_fields,
                          __global const wall_local *wall_local_fields, cell_window window, sph_constants kc,
                          __global ulong *samples) {
    TAKE_ITEM(item, count + wall_count);
    real area[DIMENSIONS], velocity[DIMENSIONS] = {0};
    coordinate rebuild_position[DIMENSIONS];
    uint pocket = 0;
    if (item < count) {
        pocket = fluid_local_fields[item].air_pocket;
        FOR_AXES (axis) {
            rebuild_position[axis] = fluid_local_fields[item].anchor[axis];
            area[axis] = -2 * kc.spacing * fluid_local_fields[item].local_crowding[axis];
            velocity[axis] = fluid_halo_fields[item].velocity[axis];
        }
    } else {
#if HAS(wall, pocket_pressure)
        const uint row = item - count;
        pocket = wall_local_fields[row].keeps_running >> 1;
        FOR_AXES (axis) {
            rebuild_position[axis] = wall_local_fields[row].anchor[axis];
            area[axis] = (facet_wetness(wall_local_fields[row].fluid_sum) - 1) *
                         wall_halo_fields[row].facet_area[axis];
#if HAS(wall, motion)
            velocity[axis] = wall_halo_fields[row].motion[axis];
#endif
        }
#endif
    }
    if (pocket == 0 || !owns(rebuild_position, &window))
        return;
    real terms[BORDER_SUMS] = {0};
    terms[BORDER_AREA] = sqrt(length_squared(area));
    FOR_AXES (axis) {
        const real mach = velocity[axis] / kc.sound_speed;
        terms[BORDER_FLUX] = fma(area[axis], mach, terms[BORDER_FLUX]);
        terms[BORDER_VECTOR + axis] = area[axis];
        terms[BORDER_MOTION + axis] = terms[BORDER_AREA] * mach;
    }
    if (item < count) {
        // The area lies some 0.7 spacings under the surface.
        real rise = 0;
        FOR_AXES (axis)
            rise = fma(window.periodic[axis] ? 0 : kc.gravity[axis], area[axis], rise);
        terms[BORDER_SHORE] = terms[BORDER_AREA];
        terms[BORDER_PRESSURE] = terms[BORDER_AREA] * fluid_halo_fields[item].pressure -
                                 REAL(0.7) * kc.spacing * fluid_halo_fields[item].density * rise;
    }
    for (int term = 0; term < BORDER_SUMS; term++)
        commit_value(samples, (pocket - 1) * BORDER_SUMS + term, terms[term], 0);
}
