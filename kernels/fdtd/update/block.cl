// The steps that one pass takes with temporal blocking, and their signals and samples.

enum { RECORDERS = 2, MOST_STEPS = 16 };

// This matches wm_fdtd_block_plan.
typedef struct block_plan {
    int steps;
    uint first_signal, signal_count;
    uint sample_counts[RECORDERS];
    // The row of a recorder that each step fills; negative if it takes none.
    int slots[RECORDERS * MOST_STEPS];
} block_plan;

INLINE global const real *signals_of(const block_plan *plan, global const real *signals, int step) {
    return signals + plan->first_signal + (uint)step * plan->signal_count;
}
