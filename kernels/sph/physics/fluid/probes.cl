// The probes that sum over the fluid or a body.

// Per unit of a particle's mass.
__kernel void sum_load(SUMMING_ARGUMENTS, __global const wall_local *local_fields, uint solid) {
    CLEAR_SUMS(sums, DIMENSIONS);
    FOR_CLUSTERED_ROWS (row) {
        if (local_fields[row].solid == solid)
            FOR_AXES (axis)
                exact_sum_add(&sums[axis], local_fields[row].load[axis]);
    }
    COMMIT_SUMS(sums, DIMENSIONS);
}

// Per unit of the reference particle's mass: kinetic, potential from the domain's low corner, and internal.
__kernel void sum_energy(SUMMING_ARGUMENTS, __global const fluid_halo *halo_fields, cell_window window,
                         sph_constants kc) {
    const sph_constants *k = &kc;
    CLEAR_SUMS(sums, 3);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_halo a = halo_fields[row];
        real kinetic = 0, potential = 0;
        FOR_AXES (axis) {
            const real height = (real)a.position[axis] * kc.unit[axis] - kc.margin[axis];
            kinetic += a.velocity[axis] * a.velocity[axis] / 2;
            potential -= window.periodic[axis] ? 0 : kc.gravity[axis] * height;
        }
        exact_sum_add(&sums[0], MASS_SHARE(&a) * kinetic);
        exact_sum_add(&sums[1], MASS_SHARE(&a) * potential);
        exact_sum_add(&sums[2], MASS_SHARE(&a) * internal_energy(&a, k));
    }
    COMMIT_SUMS(sums, 3);
}

// As flow_section in engine/sph/physics/fluid/probes.c.
typedef struct {
    ulong low[3], high[3];
    uint normal, bounded_axes;
} flow_section;

// The volume, in lattice cells, and the mass, in reference particles, that cross a plane. Each particle
// counts with a triangle of two spacings to either side, whose sum over any shifted lattice is exact.
__kernel void sum_flow(SUMMING_ARGUMENTS, __global const fluid_halo *halo_fields, flow_section section,
                       sph_constants kc) {
    const sph_constants *k = &kc;
    CLEAR_SUMS(sums, 2);
    const real per_width = 1 / (2 * k->spacing);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_halo a = halo_fields[row];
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
            exact_sum_add(&sums[0], fluid_variable_h ? flow * REST_DENSITY(&a) / a.density : flow);
            exact_sum_add(&sums[1], flow * MASS_SHARE(&a));
        }
    }
    COMMIT_SUMS(sums, 2);
}

// Uses one slot for maxima: on each axis, of the complement of the coordinate and of the coordinate.
__kernel void find_extent(SUMMING_ARGUMENTS, __global const fluid_halo *halo_fields) {
    uint highest[2 * DIMENSIONS] = {0};
    FOR_CLUSTERED_ROWS (row) {
        FOR_AXES (axis) {
            const uint word = leading_word(halo_fields[row].position[axis]);
            highest[2 * axis] = max(highest[2 * axis], ~word);
            highest[2 * axis + 1] = max(highest[2 * axis + 1], word);
        }
    }
    for (int end = 0; end < 2 * DIMENSIONS; end++)
        atomic_max((__global uint *)(samples + slot * EXACT_SUM_WORDS + end), highest[end]);
}

// The mass, in reference particles, and its products with `span.y` reals of the halo fields from `span.x` on.
__kernel void sum_property(SUMMING_ARGUMENTS, __global const fluid_halo *halo_fields, uint2 span,
                           cell_window window, sph_constants kc) {
    const sph_constants *k = &kc;
    CLEAR_SUMS(sums, 1 + DIMENSIONS);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_halo a = halo_fields[row];
        if (!is_in_domain(a.position, &window))
            continue;
        const real mass = MASS_SHARE(&a);
        exact_sum_add(&sums[0], mass);
        for (uint axis = 0; axis < span.y; axis++)
            exact_sum_add(&sums[1 + axis],
                          mass * ((__global const real *)(halo_fields + row))[span.x + axis]);
    }
    COMMIT_SUMS(sums, 1 + span.y);
}
