// The leapfrog of Yee 1966: two groups of fields, half a step apart, each advanced in place from the other.
#include "integrators/integrators.h"

static void plan(const wm_integrator_case *request, wm_scheme *scheme) {
    (void)request;
    *scheme = (wm_scheme){
        .name = "yee",
        .stage_count = 2,
        .stages = {{.weights = {1}, .reach = 0.5, .group = 1}, {.weights = {0, 1}, .reach = 1, .group = 2}}};
}

const wm_integrator wm_integrator_yee = {"yee", plan};
