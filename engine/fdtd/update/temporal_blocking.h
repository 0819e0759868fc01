// One pass over a partition takes several steps, with their currents, material terms and samples: as a sweep
// on a CPU, and in tiles on a GPU.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// This matches block_plan in kernels/fdtd/update/block.cl.
typedef struct wm_fdtd_block_plan {
    int steps;
    uint32_t first_signal, signal_count;
    uint32_t sample_counts[WM_FDTD_RECORDERS];
    int slots[WM_FDTD_RECORDERS][WM_FDTD_MOST_BLOCK_STEPS];
} wm_fdtd_block_plan;

// Gives the most steps in a pass, or 0 if the subdomain cannot have temporal blocking or would not gain by
// it. Its lists and recorders are in place.
wm_status wm_fdtd_blocking_open(wm_fdtd_subdomain *subdomain, int *most_steps);
// These queue a pass of so many steps, from step `first` of the batch on: what may overlap an exchange, and
// then the rest.
wm_status wm_fdtd_blocking_begin(wm_fdtd_subdomain *subdomain, int first, int steps);
wm_status wm_fdtd_blocking_finish(wm_fdtd_subdomain *subdomain, int first, int steps);
