// The probes that sum a property over the fluid or a wall. They follow probes.cl.

// Inlets and outlets keep particles beyond their sides.
SPH_INLINE bool is_in_domain(const fluid_record *a, const cell_window *window) {
    bool inside = true;
    FOR_AXES (axis)
        inside = inside && (window->periodic[axis] || (a->position[axis] >= window->side[axis].ends[0] &&
                                                       a->position[axis] <= window->side[axis].ends[1]));
    return inside;
}

#define CLEAR_SUMS(sums, count)                                                                              \
    exact_sum sums[count];                                                                                   \
    for (int term = 0; term < (count); term++)                                                               \
    exact_sum_clear(&sums[term])
#define COMMIT_SUMS(sums, count)                                                                             \
    for (uint term = 0; term < (count); term++)                                                              \
    exact_sum_commit(samples + (slot + term) * EXACT_SUM_WORDS, &sums[term])

// The mass, in reference particles, and its products with the `count` reals of a record from `offset` on.
__kernel void sum_property(uint cluster_count, __global const cluster *clusters,
                           __global const fluid_record *records, uint offset, uint count, cell_window window,
                           sph_numbers numbers, __global ulong *samples, uint slot) {
    const sph_numbers *k = &numbers;
    CLEAR_SUMS(sums, 1 + DIMENSIONS);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_record a = records[row];
        if (!is_in_domain(&a, &window))
            continue;
        const real mass = MASS_SHARE(&a);
        exact_sum_add(&sums[0], mass);
        for (uint axis = 0; axis < count; axis++)
            exact_sum_add(&sums[1 + axis], mass * ((__global const real *)(records + row))[offset + axis]);
    }
    COMMIT_SUMS(sums, 1 + count);
}

#if HAS_HEAT
// Per lattice cell: the heat capacity, and the heat above the reference temperature with all its digits.
__kernel void sum_heat(uint cluster_count, __global const cluster *clusters,
                       __global const fluid_record *records, __global const fluid_detail *details,
                       cell_window window, __global ulong *samples, uint slot) {
    CLEAR_SUMS(sums, 2);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_record a = records[row];
        if (!is_in_domain(&a, &window))
            continue;
        const real capacity = details[row].heat_capacity, rise = details[row].settled_rise;
        exact_sum_add(&sums[0], capacity);
        exact_sum_add(&sums[1], capacity * rise);
        exact_sum_add(&sums[1], fma(capacity, rise, -(capacity * rise)) + capacity * a.temperature_change);
    }
    COMMIT_SUMS(sums, 2);
}
#endif

#if HAS_HEATED_WALLS
__kernel void sum_heat_flow(uint cluster_count, __global const cluster *clusters,
                            __global const wall_detail *details, uint solid, __global ulong *samples,
                            uint slot) {
    CLEAR_SUMS(sums, 1);
    FOR_CLUSTERED_ROWS (row) {
        if (details[row].solid == solid)
            exact_sum_add(&sums[0], details[row].heat_flow);
    }
    COMMIT_SUMS(sums, 1);
}
#endif
