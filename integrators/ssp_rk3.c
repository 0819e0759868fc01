// The third-order strong-stability-preserving scheme of Shu and Osher 1988.
#include "integrators/integrators.h"

static void plan(const wm_integrator_case *request, wm_scheme *scheme) {
    (void)request;
    static const wm_integrator_case tableau = {
        .name = "ssp_rk3", .stages = 3, .a = {{0}, {1}, {0.25, 0.25}}, .b = {1.0 / 6, 1.0 / 6, 2.0 / 3}};
    wm_scheme_from_tableau(&tableau, scheme);
}

const wm_integrator wm_integrator_ssp_rk3 = {"ssp_rk3", plan};
