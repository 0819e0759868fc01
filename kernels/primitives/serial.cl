// Scan and radix sort for CPUs, where barriers are slow: each work-item walks one span of the array alone.
// kernels/primitives/grouped_scan.cl and grouped_sort.cl have the same kernels for GPUs.

__kernel void scan_sum_spans(__global const uint *values, uint count, uint span, __global uint *sums) {
    const size_t first = get_global_id(0) * span, end = min(first + span, (size_t)count);
    uint sum = 0;
    for (size_t index = first; index < end; index++)
        sum += values[index];
    sums[get_global_id(0)] = sum;
}

__kernel void scan_spans(__global uint *values, uint count, uint span, __global const uint *sums) {
    const size_t first = get_global_id(0) * span, end = min(first + span, (size_t)count);
    uint sum = 0;
    for (size_t earlier = 0; earlier < get_global_id(0); earlier++)
        sum += sums[earlier];
    for (size_t index = first; index < end; index++) {
        const uint value = values[index];
        values[index] = sum;
        sum += value;
    }
    if (get_global_id(0) == get_global_size(0) - 1)
        values[count] = sum;
}

__kernel void sort_count_digits(__global const void *keys, uint wide, uint count, uint span, uint shift,
                                uint digits, __global uint *places) {
    const size_t first = get_global_id(0) * span, end = min(first + span, (size_t)count);
    uint tally[MOST_DIGITS];
    for (uint digit = 0; digit < digits; digit++)
        tally[digit] = 0;
    for (size_t index = first; index < end; index++)
        tally[sort_key(keys, wide, index) >> shift & (digits - 1)]++;
    for (uint digit = 0; digit < digits; digit++)
        places[digit * get_global_size(0) + get_global_id(0)] = tally[digit];
}

__kernel void sort_scatter(__global const void *keys, __global const uint *values, uint wide, uint count,
                           uint span, uint shift, uint digits, __global const uint *places,
                           __global void *sorted_keys, __global uint *sorted_values) {
    const size_t first = get_global_id(0) * span, end = min(first + span, (size_t)count);
    uint next[MOST_DIGITS];
    for (uint digit = 0; digit < digits; digit++)
        next[digit] = places[digit * get_global_size(0) + get_global_id(0)];
    for (size_t index = first; index < end; index++) {
        const ulong key = sort_key(keys, wide, index);
        const uint place = next[key >> shift & (digits - 1)]++;
        store_sort_key(sorted_keys, wide, place, key);
        sorted_values[place] = values[index];
    }
}
