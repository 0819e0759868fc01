// A case's objective and its gradient by the design's densities. All calls are collective.
#pragma once

#include "app/process/models.h"
#include "app/sweep/collect.h"
#include "engine/case/fdtd.h"
#include "io/case/optimize/goal.h"

typedef struct wm_objective {
    const wm_partitions *partitions;
    const wm_model_wiring *models;
    wm_case *description;
    wm_case_source source;
    wm_goal goal;
    const wm_fdtd_design *design;
    wm_dimension dimension;
} wm_objective;

// Reads the case, and refuses what has no gradient, with no device work. Close it after a failure too.
wm_status wm_objective_open(const wm_partitions *partitions, const wm_model_wiring *models,
                            wm_case_request request, wm_objective *objective);
// The same for the case with the parameters of `optimize.draft`. Without those it stays empty.
wm_status wm_objective_open_draft(const wm_objective *objective, wm_objective *draft);
void wm_objective_close(wm_objective *objective);

// Not collective. Asks for the case as it was read, with these overrides after its own.
wm_status wm_objective_amend(const wm_objective *objective, const char *const *settings, size_t count,
                             wm_arena *arena, wm_case_request *request);
// Not collective.
wm_status wm_objective_value(const wm_objective *objective, const wm_probe_tables *probes, double *value);

typedef struct wm_evaluation {
    double value;
    double soft_value; // with the softness, which is what the gradient is of
    double *gradient;  // the caller's, with room for all pixels; NULL for the value alone
    int64_t forward_steps, adjoint_steps;
    double forward_seconds, adjoint_seconds;
} wm_evaluation;

// Makes a forward and an adjoint run of the design's present densities. `softness` may be NULL.
wm_status wm_objective_evaluate(const wm_objective *objective, wm_softness *softness, wm_evaluation *result);
