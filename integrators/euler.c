// Forward Euler: first order, and unstable for undamped waves.
#include "integrators/integrators.h"

static void plan(const wm_integrator_case *request, wm_scheme *scheme) {
    (void)request;
    static const wm_integrator_case tableau = {.name = "euler", .stages = 1, .b = {1}};
    wm_scheme_from_tableau(&tableau, scheme);
}

const wm_integrator wm_integrator_euler = {"euler", plan};
