// Maxwell's equations on a Yee grid. Its scheme is wm_integrator_yee.
#pragma once

#include "engine/fdtd/update/solver.h"

extern const wm_model_type wm_fdtd_model;

// What a model holds, for one that drives it.
typedef struct wm_fdtd_insides {
    const wm_fdtd_plan *plan;
    const wm_fdtd_sources *sources;
    wm_fdtd_solver *solvers; // of each scene
    unsigned snapshot_components;
} wm_fdtd_insides;

wm_fdtd_insides wm_fdtd_model_insides(void *handle);

// ---- The gradient by a design's densities. `slopes` has an entry for each table: NULL, or an objective's
// derivative by each cell.

// Refuses a column that has no derivative. `varies` is false for one that no design can change.
wm_status wm_fdtd_model_check_column(void *handle, const wm_probe_table *table, size_t column, bool *varies);
// Before the model starts, when it matters only which entries are NULL.
wm_status wm_fdtd_model_watch_design(void *handle, double *const *slopes);
// Collective, once it has concluded. Makes the adjoint run, and adds to `gradient`. The tables stay, but the
// model can then only be destroyed.
wm_status wm_fdtd_model_gradient(void *handle, double *const *slopes, double *gradient, int64_t *steps);
