// Probes add to exact sums, each of EXACT_SUM_WORDS words, in a row of samples that starts zeroed.
// Their programs have one lane.

// A kernel that strides over the clusters of its set, so that few work-items commit.
#define SUMMING_ARGUMENTS                                                                                    \
    uint cluster_count, __global const cluster *clusters, __global ulong *samples, uint slot
#define FOR_CLUSTERED_ROWS(row)                                                                              \
    for (uint index = get_global_id(0); index < cluster_count; index += get_global_size(0))                  \
        for (uint row = clusters[index].first, end = row + clusters[index].count; row < end; row++)

#define CLEAR_SUMS(sums, count)                                                                              \
    exact_sum sums[count];                                                                                   \
    for (int term = 0; term < (count); term++)                                                               \
    exact_sum_clear(&sums[term])
#define COMMIT_SUMS(sums, count)                                                                             \
    for (uint term = 0; term < (count); term++)                                                              \
    exact_sum_commit(samples + (slot + term) * EXACT_SUM_WORDS, &sums[term])

// Adds a value, and what rounding took from it.
SPH_INLINE void commit_value(__global ulong *samples, uint slot, real value, real carry) {
    CLEAR_SUMS(sums, 1);
    exact_sum_add(sums, value);
    exact_sum_add(sums, carry);
    COMMIT_SUMS(sums, 1);
}
