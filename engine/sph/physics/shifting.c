// Particle shifting.
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/sph/setup/smoothing.h"

#include <math.h>

static const wm_sph_key keys[] = {{"shifting", "the strength of particle shifting, where true is 1; 0",
                                   .high = 10, .if_true = 1, .schemes = ~(1U << WM_SCHEME_GAS)},
                                  {0}};

static bool is_used(const wm_sph_case *description) {
    return wm_sph_setting(description, "shifting") > 0;
}

static wm_status declare(wm_sph *sph) {
    const bool integrates = !sph->description->sph->summation_density;
    wm_text_print(&sph->pass_code, "#define INTEGRATES_DENSITY %d\n", integrates);
    return wm_sph_add_calc(sph, &(wm_calc){.name = "shifting",
                                           .reads = "position density rest_density?",
                                           .neighbour_reads = {"position density", "position"},
                                           .writes = integrates ? "position density" : "position",
                                           .integrating = true});
}

static wm_status set_constants(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const double h = sph->lattice.smoothing_length, nearest = sph->lattice.spacing / sph->lattice.support;
    const bool is_free = sph->survey.has_free_surface;
    WM_TRY(wm_sph_set_constant(sph, "shifting_length", 10 * h * wm_sph_setting(description, "shifting")));
    WM_TRY(wm_sph_set_constant(sph, "inverse_spacing_w", 1 / wm_sph_w(description->kernel, nearest)));
    WM_TRY(wm_sph_set_constant(sph, "relaxation_per_length", is_free ? 0 : 0.1 / h));
    return wm_sph_set_constant(sph, "shifting_fullness", is_free ? 0.93 : -1);
}

// Shifting diffuses the particles' concentration, and has the same limit (Lind et al. 2012).
static void limit_step(wm_sph *sph) {
    const double h = sph->lattice.smoothing_length, length = wm_sph_constant(sph, "shifting_length");
    sph->control.extra_speed = fmin(sph->control.speed, 0.4 * h * h / (length * sph->control.step_size));
}

const wm_sph_feature wm_sph_shifting_feature = {keys, is_used, .declare = declare,
                                                .set_constants = set_constants, .limit_step = limit_step};
