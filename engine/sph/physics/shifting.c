// Particle shifting.
#include "engine/sph/physics/fluid/fluid.h"

// The speed of shifting for each unit of crowding, over the sound speed.
static const double usual_rate = 0.6;

static const wm_sph_key keys[] = {
    {"shifting", "the strength of particle shifting, where true is 1; 1, and 0 with a summed density",
     .high = 10, .if_true = 1, .schemes = ~(1U << WM_SCHEME_GAS), .is_corrective = true},
    {0}};

static bool is_used(const wm_sph_case *description) {
    return wm_sph_setting(description, "shifting") > 0;
}

// The corrected scheme finds the crowding with its forces.
static wm_status declare(wm_sph *sph) {
    const bool corrected = wm_sph_is_corrected(sph->description->sph);
    return wm_sph_add_calc(
        sph,
        &(wm_calc){.name = "shifting",
                   .reads = "position velocity pressure density local_crowding? surface_exposure? "
                            "rest_density? fluidity? phase?",
                   .neighbour_reads = {"position velocity density surface_exposure? rest_density? phase?",
                                       "position surface facet_area?"},
                   .writes = corrected ? "position density" : "position",
                   .integrating = true,
                   .group = WM_SPH_DRIFT});
}

static wm_status set_constants(wm_sph *sph) {
    return wm_sph_set_constant(sph, "shifting",
                               usual_rate * wm_sph_setting(sph->description->sph, "shifting"));
}

const wm_sph_feature wm_sph_shifting_feature = {keys, is_used, .declare = declare,
                                                .set_constants = set_constants};
