// The sources as weighted points of a partition.
#pragma once

#include "engine/fdtd/sources/sources.h"
#include "engine/fdtd/update/subdomain.h"

wm_status wm_fdtd_currents_place(wm_fdtd_subdomain *subdomain, const wm_fdtd_sources *sources);
// Copies the sources' rows to the device, after they have changed.
wm_status wm_fdtd_currents_load(const wm_fdtd_subdomain *subdomain, const wm_fdtd_sources *sources);
// Queued, with the signals of this step of the batch.
wm_status wm_fdtd_currents_add(const wm_fdtd_subdomain *subdomain, bool electric, int row);

// In one row of the subdomain's signals.
static inline size_t wm_fdtd_signal_count(const wm_fdtd_subdomain *subdomain) {
    return wm_buffer_count(subdomain->signals) / WM_FDTD_BATCH_STEPS;
}

// For CURRENT_PARAMETERS in kernels/fdtd/update/sparse.cl.
#define WM_FDTD_CURRENT_ARGUMENTS(prefix, list)                                                              \
    WM_BUFFER(prefix "addresses", (list)->addresses), WM_BUFFER(prefix "starts", (list)->starts),            \
        WM_BUFFER(prefix "columns", (list)->columns), WM_BUFFER(prefix "weights", (list)->weights)
