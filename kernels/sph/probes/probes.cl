// Probes add to exact sums, each of EXACT_SUM_WORDS words, in a row of samples that starts zeroed.
// This program has one lane.

// As wm_sph_probe_site in engine/sph/probes/readings.h.
typedef struct {
    ulong position[3];
    uint slot;
    uint is_gauge; // a sample of a surface height, not a point probe
    // Any other field: its place among the reals of a record, and how many it has.
    uint field_offset, field_count;
} probe_site;

// The sums of a point probe, as in engine/sph/probes/readings.c.
enum { POINT_WETNESS, POINT_PRESSURE, POINT_DENSITY, POINT_VELOCITY };

SPH_INLINE void record_term(__global ulong *samples, uint slot, real term) {
    exact_sum sum;
    exact_sum_clear(&sum);
    exact_sum_add(&sum, term);
    exact_sum_commit(samples + slot * EXACT_SUM_WORDS, &sum);
}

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

// Shepard interpolation, with pressures carried hydrostatically to the point, so that a point on a wall
// reads the wall's pressure. The partition that owns a site's cell samples it.
__kernel void sample_sites(uint first, uint count, __global const probe_site *sites,
                           __global const fluid_record *fluid_records,
                           __global const wall_record *wall_records, __global const uint *fluid_starts,
                           __global const uint *wall_starts, cell_window window, sph_numbers numbers,
                           __global ulong *samples, uint row_slot) {
    if (get_global_id(0) >= count)
        return;
    const probe_site site = sites[first + get_global_id(0)];
    coordinate position[DIMENSIONS];
    FOR_AXES (axis)
        position[axis] = (coordinate)site.position[axis];
    if (!owns(position, &window))
        return;
    const footprint print = footprint_at(position, &window);
    const real per_spacing = 1 / numbers.spacing;
    point_sums sums = {0};
    FOR_CANDIDATES (row, &print, fluid_starts, &window, &numbers) {
        const fluid_record b = fluid_records[row];
        const pair p = pair_with_fluid(position, &b, &numbers);
        const real weight = p.weight * numbers.weight_scale;
        real head = 0;
        FOR_AXES (axis) {
            head += window.periodic[axis] ? 0 : numbers.gravity[axis] * p.separation[axis];
            sums.velocity[axis] += weight * b.velocity[axis];
            if (axis < site.field_count)
                sums.field[axis] +=
                    weight * ((__global const real *)(fluid_records + row))[site.field_offset + axis];
            const real moment = weight * p.separation[axis] * per_spacing;
            sums.offset[axis] += moment;
            FOR_AXES (other) {
                sums.spread[axis][other] += moment * p.separation[other] * per_spacing;
                sums.shear[axis][other] += moment * b.velocity[other];
            }
        }
        sums.fluid += weight;
        sums.pressure += weight * (b.pressure + b.density * head);
        sums.density += weight * b.density;
    }
    if (sums.fluid < REAL(0.01))
        return;
    FOR_CANDIDATES (row, &print, wall_starts, &window, &numbers) {
        const wall_record b = wall_records[row];
        sums.solid += pair_with_wall(position, &b, &numbers).weight * numbers.weight_scale;
    }

    // The fluid's share of the space that is not solid is 1/2 on a flat surface.
    const real wetness = sums.fluid / fmax(1 - sums.solid, REAL(0.05));
    real terms[POINT_VELOCITY + DIMENSIONS];
    terms[POINT_WETNESS] = site.is_gauge ? clamp(2 * wetness - REAL(0.5), REAL(0.0), REAL(1.0)) : wetness;
    terms[POINT_PRESSURE] = sums.pressure / sums.fluid;
    terms[POINT_DENSITY] = sums.density / sums.fluid;
    fit_velocity(&sums, terms + POINT_VELOCITY);
    if (site.field_count > 0)
        FOR_AXES (axis)
            terms[POINT_VELOCITY + axis] = sums.field[axis] / sums.fluid;
    for (uint term = 0; term < (site.is_gauge ? 1 : POINT_VELOCITY + DIMENSIONS); term++)
        record_term(samples, row_slot + site.slot + term, terms[term]);
}

// The kernels below stride over clusters, so that few work-items commit.
#define FOR_CLUSTERED_ROWS(row)                                                                              \
    for (uint index = get_global_id(0); index < cluster_count; index += get_global_size(0))                  \
        for (uint row = clusters[index].first, end = row + clusters[index].count; row < end; row++)

// Per unit of a particle's mass.
__kernel void sum_load(uint cluster_count, __global const cluster *clusters,
                       __global const wall_detail *details, uint solid, __global ulong *samples, uint slot) {
    exact_sum sums[DIMENSIONS];
    FOR_AXES (axis)
        exact_sum_clear(&sums[axis]);
    FOR_CLUSTERED_ROWS (row) {
        if (details[row].solid == solid)
            FOR_AXES (axis)
                exact_sum_add(&sums[axis], details[row].load[axis]);
    }
    FOR_AXES (axis)
        exact_sum_commit(samples + (slot + axis) * EXACT_SUM_WORDS, &sums[axis]);
}

// Per unit of mass. In a liquid it is the integral of p / rho^2 for Tait's equation, expanded in the
// compression.
SPH_INLINE real internal_energy(const fluid_record *a, const sph_numbers *k) {
#if IS_GAS
    return a->thermal_energy;
#elif IS_EDAC
    return a->pressure * a->pressure / (2 * k->bulk_modulus * REST_DENSITY(a));
#else
    const real e = (a->density - REST_DENSITY(a)) * k->inverse_rest_density / MASS_SHARE(a);
    const real series = 21 + e * (35 + e * (35 + e * (21 + e * (7 + e))));
    return k->bulk_modulus * e * e * series / (42 * a->density);
#endif
}

// Per unit of the reference particle's mass: kinetic, potential from the domain's low corner, and internal.
__kernel void sum_energy(uint cluster_count, __global const cluster *clusters,
                         __global const fluid_record *records, cell_window window, sph_numbers numbers,
                         __global ulong *samples, uint slot) {
    const sph_numbers *k = &numbers;
    exact_sum sums[3];
    for (int kind = 0; kind < 3; kind++)
        exact_sum_clear(&sums[kind]);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_record a = records[row];
        real kinetic = 0, potential = 0;
        FOR_AXES (axis) {
            const real height = (real)a.position[axis] * numbers.unit[axis] - numbers.margin[axis];
            kinetic += a.velocity[axis] * a.velocity[axis] / 2;
            potential -= window.periodic[axis] ? 0 : numbers.gravity[axis] * height;
        }
        exact_sum_add(&sums[0], MASS_SHARE(&a) * kinetic);
        exact_sum_add(&sums[1], MASS_SHARE(&a) * potential);
        exact_sum_add(&sums[2], MASS_SHARE(&a) * internal_energy(&a, k));
    }
    for (int kind = 0; kind < 3; kind++)
        exact_sum_commit(samples + (slot + kind) * EXACT_SUM_WORDS, &sums[kind]);
}

// As wm_sph_section in engine/sph/probes/readings.h.
typedef struct {
    ulong low[3], high[3];
    uint normal, bounded_axes;
} probe_section;

// The volume, in lattice cells, and the mass, in reference particles, that cross a plane. Each particle
// counts with a triangle of two spacings to either side, whose sum over any shifted lattice is exact.
__kernel void sum_flow(uint cluster_count, __global const cluster *clusters,
                       __global const fluid_record *records, probe_section section, sph_numbers numbers,
                       __global ulong *samples, uint slot) {
    const sph_numbers *k = &numbers;
    exact_sum sums[2];
    for (int kind = 0; kind < 2; kind++)
        exact_sum_clear(&sums[kind]);
    const real per_width = 1 / (2 * k->spacing);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_record a = records[row];
        real flow = 1;
        FOR_AXES (axis)
            if (axis == section.normal) {
                const real distance = fabs(metres_between(a.position[axis], section.low[axis], axis, k));
                flow *= a.velocity[axis] * fmax(1 - distance * per_width, REAL(0.0)) * per_width;
            } else if ((section.bounded_axes >> axis & 1) &&
                       (a.position[axis] < section.low[axis] || a.position[axis] > section.high[axis])) {
                flow = 0;
            }
        if (flow != 0) {
            exact_sum_add(&sums[0], IS_GAS ? flow * REST_DENSITY(&a) / a.density : flow);
            exact_sum_add(&sums[1], flow * MASS_SHARE(&a));
        }
    }
    for (int kind = 0; kind < 2; kind++)
        exact_sum_commit(samples + (slot + kind) * EXACT_SUM_WORDS, &sums[kind]);
}

// Uses one slot for maxima: on each axis, of the complement of the coordinate and of the coordinate.
__kernel void find_extent(uint cluster_count, __global const cluster *clusters,
                          __global const fluid_record *records, __global ulong *samples, uint slot) {
    uint highest[2 * DIMENSIONS] = {0};
    FOR_CLUSTERED_ROWS (row) {
        FOR_AXES (axis) {
            const uint word = leading_word(records[row].position[axis]);
            highest[2 * axis] = max(highest[2 * axis], ~word);
            highest[2 * axis + 1] = max(highest[2 * axis + 1], word);
        }
    }
    for (int end = 0; end < 2 * DIMENSIONS; end++)
        atomic_max((__global uint *)(samples + slot * EXACT_SUM_WORDS + end), highest[end]);
}
