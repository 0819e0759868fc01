// The derivative of an objective by a design's densities. The update is reciprocal, so a second run of the
// same scene gives it, whose currents are the objective's derivatives by the fields at the probes.
#pragma once

#include "engine/fdtd/adjoint/signals.h"
#include "engine/fdtd/monitors/spectra.h"

typedef struct wm_fdtd_adjoint_run {
    uint64_t *keys; // of the points with currents
    size_t point_count;
    wm_fdtd_adjoint_signals signals; // without any there is nothing to run
} wm_fdtd_adjoint_run;

typedef struct wm_fdtd_adjoint {
    wm_fdtd_spectra watched; // E in the design, at all the objective's frequencies; empty without a gradient
    wm_fdtd_probe probe;
    double complex *forward[WM_COMPONENTS]; // by patch, as sums over all steps
    double complex *earlier[WM_COMPONENTS]; // the adjoint field at the last look
    int64_t look_interval;
    wm_fdtd_adjoint_run *runs;
    size_t run_count;
    wm_case description; // with the adjoint run's time
    double decay;        // the case's own
} wm_fdtd_adjoint;

// Refuses a column that has no derivative. `varies` is false for one that no design can change.
wm_status wm_fdtd_adjoint_check_column(const wm_fdtd_spectra *spectra, const wm_probe_table *table,
                                       size_t column, bool *varies);
// Before the forward run. `slopes` has an entry for each table, NULL unless the objective reads it.
wm_status wm_fdtd_adjoint_plan(const wm_fdtd_spectra *spectra, double *const *slopes,
                               wm_fdtd_adjoint *adjoint);
// Collective, once the tables are filled and `slopes` has the derivative by each cell. It finds the runs:
// one, or one for each probe if that is sooner done.
wm_status wm_fdtd_adjoint_turn(const wm_fdtd_spectra *spectra, double *const *slopes,
                               wm_fdtd_adjoint *adjoint);
// Gives the plan and the sources to one run, for which the solver must be opened anew.
wm_status wm_fdtd_adjoint_begin(wm_fdtd_adjoint *adjoint, const wm_fdtd_adjoint_run *run,
                                wm_fdtd_sources *sources);
// Collective, after each of its steps. It may set the clock's end reason.
wm_status wm_fdtd_adjoint_watch(wm_fdtd_adjoint *adjoint, const wm_fdtd_adjoint_run *run);
// Collective, after that run. Adds to `gradient`.
wm_status wm_fdtd_adjoint_gradient(const wm_fdtd_adjoint *adjoint, const wm_fdtd_adjoint_run *run,
                                   double *gradient);
