// The update on a CPU: the threads sweep slabs of planes, strip by strip. kernels/fdtd/update/sweep.cl
// explains it.
#pragma once

#include "engine/fdtd/update/temporal_blocking.h"

// This matches the kernels' sweep_plan.
typedef struct wm_fdtd_sweep_plan {
    wm_fdtd_box sites;
    int electric_first[3];
    int slabs, strip;
    wm_fdtd_block_plan block;
} wm_fdtd_sweep_plan;

// Its `steps` are as many of those wanted as the slabs have room for.
wm_fdtd_sweep_plan wm_fdtd_sweep_over(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *sites,
                                      int steps);
// The first two of the arguments are left for this to fill.
wm_status wm_fdtd_sweep_launch(const wm_fdtd_subdomain *subdomain, const char *kernel,
                               const wm_fdtd_sweep_plan *plan, wm_argument *arguments, size_t count);
// Queues one step of the two laws alone, on these sites.
wm_status wm_fdtd_sweep(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *magnetic,
                        const wm_fdtd_box *electric);
