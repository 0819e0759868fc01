// The probes that interpolate at sites.

// As wm_sph_probe_site in engine/sph/physics/fluid/fluid.h.
typedef struct {
    ulong position[3];
    uint slot;
    uint is_gauge; // a sample of a surface height, not a point probe
    // Any other field: its place among the reals of the halo fields, and how many it has. A gauge's site has
    // its own place along the gauge there.
    uint field_offset, field_count;
} probe_site;

// The sums of a point probe, as in engine/sph/physics/fluid/points.c.
enum { POINT_WETNESS, POINT_PRESSURE, POINT_DENSITY, POINT_VELOCITY };

typedef struct {
    real fluid, solid; // shares of the kernel's volume
    real pressure, density, velocity[DIMENSIONS], field[DIMENSIONS];
    // Moments of the separation in spacings: alone, with itself and with the velocity.
    real offset[DIMENSIONS], spread[DIMENSIONS][DIMENSIONS], shear[DIMENSIONS][DIMENSIONS];
} point_sums;

// The value at the point of a linear fit to the velocities. Beside a wall or a surface their mean alone
// would belong to a place further in. A small ridge keeps the fit tame when the particles lie in a line.
SPH_INLINE void fit_velocity(const point_sums *sums, real *velocity) {
    const real share = 1 / sums->fluid;
    real covariance[DIMENSIONS][DIMENSIONS], lever[DIMENSIONS];
    FOR_AXES (row) {
        lever[row] = sums->offset[row] * share;
        FOR_AXES (column)
            covariance[row][column] =
                (sums->spread[row][column] - sums->offset[row] * sums->offset[column] * share) * share +
                (row == column ? REAL(0.005) : 0);
    }
    // Gauss-Jordan, without pivoting since the matrix is positive definite.
    FOR_AXES (pivot)
        FOR_AXES (row)
            if (row != pivot) {
                const real factor = covariance[row][pivot] / covariance[pivot][pivot];
                FOR_AXES (column)
                    covariance[row][column] -= factor * covariance[pivot][column];
                lever[row] -= factor * lever[pivot];
            }
    FOR_AXES (axis) {
        const real mean = sums->velocity[axis] * share;
        velocity[axis] = mean;
        FOR_AXES (row)
            velocity[axis] -= (sums->shear[row][axis] - sums->offset[row] * mean) * share * lever[row] /
                              covariance[row][row];
    }
}

// Gives the share of the point's kernel that lies behind its screens. The ghosts could not tell, since only
// those near fluid are up to date.
SPH_INLINE real screen_point(const coordinate *position, const footprint *print,
                             __global const wall_halo *wall_halo_fields, __global const uint *wall_starts,
                             const cell_window *window, const sph_constants *k, real *screens) {
    real open = 1;
#if HAS(fluid, screens)
    real sum[SEARCH_SUMS] = {0};
    do {
        FOR_CANDIDATES (row, print, wall_starts, window, k) {
            const wall_halo b = wall_halo_fields[row];
            const pair p = empty_pair(position, b.position, k);
            if (b.surface & SURFACE_THIN)
                try_screen(&p, b.facet_area, b.surface, b.free_rim, sum, k);
        }
    } while (keep_screen(sum));
    FOR_EACH (index, SEARCH_BEST)
        screens[index] = sum[index];
    FOR_SCREENS (screen) {
        const real nearness = 1 - ramp(SCREEN_HEIGHT(sum[screen + SCREEN_MARK]), 0, REAL(0.85));
        if (sum[screen + SCREEN_MARK] > 0)
            open *= 1 - sum[screen + SCREEN_OPACITY] * (1 - ramp(BEYOND_SCREEN(sum, screen), 0, 1)) *
                            nearness * nearness * nearness / 2;
    }
#endif
    return 1 - open;
}

// Shepard interpolation, with pressures carried hydrostatically to the point, so that a point on a wall
// reads the wall's pressure.
SPH_INLINE void add_fluid(const probe_site *site, const coordinate *position, const real *screens,
                          __global const fluid_halo *fields, const cell_window *window,
                          const sph_constants *k, point_sums *sums) {
    const fluid_halo b = *fields;
    pair p = pair_with_fluid(position, &b, k);
    weigh_fluid(&p, screens, -1, &b, k);
    const real weight = p.weight * k->weight_scale;
    real head = 0;
    FOR_AXES (axis) {
        head += window->periodic[axis] ? 0 : k->gravity[axis] * p.separation[axis];
        sums->velocity[axis] += weight * b.velocity[axis];
        if (axis < site->field_count)
            sums->field[axis] += weight * ((__global const real *)fields)[site->field_offset + axis];
        const real moment = weight * p.separation[axis] * k->inverse_spacing;
        sums->offset[axis] += moment;
        FOR_AXES (other) {
            sums->spread[axis][other] += moment * p.separation[other] * k->inverse_spacing;
            sums->shear[axis][other] += moment * b.velocity[other];
        }
    }
    sums->fluid += weight;
    sums->pressure += weight * (b.pressure + b.density * head);
    sums->density += weight * b.density;
}

// Member by member, since Mesa 22 loses what is written to a private struct through a cast.
SPH_INLINE void add_part(__local const point_sums *part, point_sums *sums) {
    sums->fluid += part->fluid;
    sums->solid += part->solid;
    sums->pressure += part->pressure;
    sums->density += part->density;
    FOR_AXES (axis) {
        sums->velocity[axis] += part->velocity[axis];
        sums->field[axis] += part->field[axis];
        sums->offset[axis] += part->offset[axis];
        FOR_AXES (other) {
            sums->spread[axis][other] += part->spread[axis][other];
            sums->shear[axis][other] += part->shear[axis][other];
        }
    }
}

// A work-group takes a site, if the subdomain owns its cell. Each piece of the cells around has sums of its
// own, so the bits do not depend on the size of the group.
__kernel void sample_sites(uint first, uint count, __global const probe_site *sites,
                           __global const fluid_halo *fluid_halo_fields,
                           __global const wall_halo *wall_halo_fields, __global const uint *fluid_starts,
                           __global const uint *wall_starts, cell_window window, sph_constants kc,
                           __global ulong *samples, uint row_slot) {
    __local point_sums parts[2 * NEIGHBOUR_ROWS];
    const probe_site site = sites[first + min((uint)get_group_id(0), count - 1)];
    coordinate position[DIMENSIONS];
    FOR_AXES (axis)
        position[axis] = (coordinate)site.position[axis];
    const int pieces = get_group_id(0) < count && owns(position, &window) ? piece_count(&window) : 0;
    const footprint print = footprint_at(position, &window);
    real screens[SCREEN_COUNT * SCREEN_SIZE];
    const real hidden =
        pieces > 0 ? screen_point(position, &print, wall_halo_fields, wall_starts, &window, &kc, screens) : 0;
    for (int piece = get_local_id(0); piece < pieces; piece += get_local_size(0)) {
        point_sums part = {0};
        for (uint2 rows = piece_rows(&print, piece, fluid_starts, &window, &kc); rows.x < rows.y; rows.x++)
            add_fluid(&site, position, screens, fluid_halo_fields + rows.x, &window, &kc, &part);
        for (uint2 rows = piece_rows(&print, piece, wall_starts, &window, &kc); rows.x < rows.y; rows.x++) {
            const wall_halo b = wall_halo_fields[rows.x];
            part.solid += pair_with_wall(position, &b, &kc).weight * kc.weight_scale * CELL_SHARE(&b);
        }
        parts[piece] = part;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    point_sums sums = {0};
    for (int piece = 0; piece < pieces && get_local_id(0) == 0; piece++)
        add_part(parts + piece, &sums);
    if (sums.fluid < REAL(0.01))
        return;

    // The fluid's share of the space that is not solid is 1/2 on a flat surface.
    const real solid = fmax(sums.solid, hidden), wetness = sums.fluid / fmax(1 - solid, REAL(0.05));
    if (site.is_gauge) {
        // As wm_sph_gauge_site in engine/sph/physics/fluid/fluid.h.
        ((__global uint *)(samples + (row_slot + site.slot) * EXACT_SUM_WORDS))[site.field_offset] =
            (uint)(ramp(wetness, REAL(0.25), REAL(0.75)) * 0x1p22f) << 8 | (uint)(255 * ramp(solid, 0, 1));
        return;
    }
    real terms[POINT_VELOCITY + DIMENSIONS];
    terms[POINT_WETNESS] = wetness;
    terms[POINT_PRESSURE] = sums.pressure / sums.fluid;
    terms[POINT_DENSITY] = sums.density / sums.fluid;
    fit_velocity(&sums, terms + POINT_VELOCITY);
    if (site.field_count > 0)
        FOR_AXES (axis)
            terms[POINT_VELOCITY + axis] = sums.field[axis] / sums.fluid;
    for (uint term = 0; term < POINT_VELOCITY + DIMENSIONS; term++)
        commit_value(samples, row_slot + site.slot + term, terms[term], 0);
}
