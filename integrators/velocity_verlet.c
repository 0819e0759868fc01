// Kick, drift, kick. The second kick takes its rates at a predicted velocity, which keeps second order with
// viscosity.
#include "integrators/integrators.h"

static void plan(const wm_integrator_case *request, wm_scheme *scheme) {
    (void)request;
    *scheme = (wm_scheme){.name = "velocity_verlet",
                          .stage_count = 2,
                          .stages = {{.weights = {1}, .drift_weights = {0.5}, .reach = 1},
                                     {.weights = {0.5, 0.5}, .drift_weights = {0.5}, .reach = 1}}};
}

const wm_integrator wm_integrator_velocity_verlet = {"velocity_verlet", plan};
