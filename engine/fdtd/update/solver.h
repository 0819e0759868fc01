// The fields of one scene on this rank's partitions, and their step.
#pragma once

#include "engine/fdtd/sources/sources.h"
#include "engine/fdtd/update/halo.h"

// The groups of the scheme's two stages.
enum { WM_FDTD_MAGNETIC_GROUP = 1, WM_FDTD_ELECTRIC_GROUP };

// It starts as 0 but for its first three members, and must stay where it is.
typedef struct wm_fdtd_solver {
    const wm_fdtd_plan *plan;
    const wm_fdtd_sources *sources;
    int scene;
    wm_fdtd_terms terms;
    bool watched; // whether other programs reach its arrays after each step. Set before it is prepared

    wm_fdtd_subdomain *subdomains;    // one for each partition, then those of the imaginary part, if any
    int local_count, subdomain_count; // without and with the latter; 0 until it is opened
    wm_fdtd_halo halo;
    int pass_steps;  // the most that one pass takes on this rank; 0 without temporal blocking
    int block_steps; // that the next block may have, before an exchange; 0 if the fields never lag
    int64_t step;    // that the fields have been advanced to. With temporal blocking it may lag the clock
} wm_fdtd_solver;

// Appends to the terms of the step, before the solver is opened.
void wm_fdtd_solver_add_term(wm_fdtd_solver *solver, const wm_fdtd_term_type *type, void *context);
// Collective. All fields start at 0.
wm_status wm_fdtd_solver_open(wm_fdtd_solver *solver);
// Collective. It follows the opening of the recorders, while the fields are still 0.
wm_status wm_fdtd_solver_prepare(wm_fdtd_solver *solver);
void wm_fdtd_solver_close(wm_fdtd_solver *solver);
// Collective. Queues steps of the batch whose signals are loaded. It leaves the exchange of the new E under
// way.
wm_status wm_fdtd_advance(wm_fdtd_solver *solver, int steps);
// Starts to fill the ghosts. Between Bloch sides it also finishes.
wm_status wm_fdtd_solver_exchange(wm_fdtd_solver *solver);

static inline int wm_fdtd_lag(const wm_fdtd_solver *solver) {
    return (int)(solver->plan->context.clock->step - solver->step);
}
