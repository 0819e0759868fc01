// The classical fourth-order Runge-Kutta scheme.
#include "integrators/integrators.h"

static void plan(const wm_integrator_case *request, wm_scheme *scheme) {
    (void)request;
    static const wm_integrator_case tableau = {.name = "rk4",
                                               .stages = 4,
                                               .a = {{0}, {0.5}, {0, 0.5}, {0, 0, 1}},
                                               .b = {1.0 / 6, 1.0 / 3, 1.0 / 3, 1.0 / 6}};
    wm_scheme_from_tableau(&tableau, scheme);
}

const wm_integrator wm_integrator_rk4 = {"rk4", plan};
