// The probes `heat` and `heat_flow`.

// Per lattice cell: the heat capacity, and the heat above the reference temperature with all its digits.
__kernel void sum_heat(SUMMING_ARGUMENTS, __global const fluid_halo *halo_fields,
                       __global const fluid_local *local_fields, cell_window window) {
    CLEAR_SUMS(sums, 2);
    FOR_CLUSTERED_ROWS (row) {
        const fluid_halo a = halo_fields[row];
        if (!is_in_domain(a.position, &window))
            continue;
        const real capacity = local_fields[row].heat_capacity, rise = local_fields[row].settled_rise;
        exact_sum_add(&sums[0], capacity);
        exact_sum_add(&sums[1], capacity * rise);
        exact_sum_add(&sums[1], fma(capacity, rise, -(capacity * rise)) + capacity * a.temperature_change);
    }
    COMMIT_SUMS(sums, 2);
}

#if HAS(wall, heat_flow)
__kernel void sum_heat_flow(SUMMING_ARGUMENTS, __global const wall_local *local_fields, uint solid) {
    CLEAR_SUMS(sums, 1);
    FOR_CLUSTERED_ROWS (row) {
        if (local_fields[row].solid == solid)
            exact_sum_add(&sums[0], local_fields[row].heat_flow);
    }
    COMMIT_SUMS(sums, 1);
}
#endif
