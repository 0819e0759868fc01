// Drift, kick, drift (position Verlet), with the rates for the kick taken at a predicted half step. Second
// order.
#include "integrators/integrators.h"

static void plan(const wm_integrator_case *request, wm_scheme *scheme) {
    (void)request;
    *scheme = (wm_scheme){.name = "symplectic",
                          .stage_count = 2,
                          .stages = {{.weights = {0.5}, .reach = 0.5},
                                     {.weights = {0, 1}, .drift_weights = {0, 0.5}, .reach = 1}}};
}

const wm_integrator wm_integrator_symplectic = {"symplectic", plan};
