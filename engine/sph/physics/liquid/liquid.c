// Weakly compressible liquids, with Tait's equation of state or EDAC, and the walls that hold them.
#include "engine/sph/physics/liquid/liquid.h"

#include "engine/util/log.h"

#include <math.h>

static const wm_calc density_sum = {.name = "density_sum",
                                    .reads = "position rest_density?",
                                    .neighbour_reads = {"position", "position"},
                                    .writes = "density"};
static const wm_calc tait_pressure = {
    .name = "tait_pressure", .reads = "density rest_density?", .writes = "pressure"};
static const wm_calc wall_state = {.name = "wall_state",
                                   .set = WM_WALL,
                                   .reads = "position solid motion? acceleration?",
                                   .neighbour_reads = {"position pressure velocity density"},
                                   .writes = "pressure velocity"};
static const wm_calc wall_load = {
    .name = "wall_load",
    .set = WM_WALL,
    .reads = "position pressure velocity surface",
    .neighbour_reads = {"position pressure velocity density rest_density? viscosity?"},
    .writes = "load"};
static const wm_calc continuity = {
    .name = "continuity",
    .reads = "position velocity density rest_density?",
    .neighbour_reads = {"position velocity density rest_density?", "position motion?"},
    .integrating = true};
static const wm_calc density_diffusion = {.name = "density_diffusion",
                                          .reads = "position pressure density rest_density?",
                                          .neighbour_reads = {"position pressure density rest_density?"},
                                          .integrating = true};
static const wm_calc momentum = {.name = "momentum",
                                 .reads = "position pressure velocity density rest_density?",
                                 .neighbour_reads = {"position pressure velocity density rest_density?",
                                                     "position pressure velocity surface"},
                                 .writes = "position velocity",
                                 .integrating = true};
static const wm_calc laminar_viscosity = {
    .name = "laminar_viscosity",
    .reads = "position velocity density viscosity?",
    .neighbour_reads = {"position velocity density viscosity?", "position velocity surface"},
    .writes = "velocity",
    .integrating = true};

static bool is_liquid(const wm_sph_case *description) {
    return description->scheme != WM_SCHEME_GAS;
}

wm_status wm_sph_vary_viscosity(wm_sph *sph) {
    if (wm_sph_find_property(&sph->sets[WM_FLUID], "viscosity") >= 0)
        return WM_OK;
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "viscosity", "Pa*s", WM_SPH_HALO_STATE));
    return sph->description->sph->fluids->material->kinematic_viscosity > 0
               ? WM_OK
               : wm_sph_add_calc(sph, &laminar_viscosity);
}

static wm_status declare_viscosity(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const wm_material *first = description->fluids->material;
    if (first->kinematic_viscosity > 0)
        WM_TRY(wm_sph_add_calc(sph, &laminar_viscosity));
    for (size_t index = 1; index < description->fluid_count; index++) {
        const wm_material *other = description->fluids[index].material;
        if (other->density.value * other->kinematic_viscosity !=
                first->density.value * first->kinematic_viscosity ||
            (other->density.value != first->density.value && first->kinematic_viscosity > 0))
            return wm_sph_vary_viscosity(sph);
    }
    return WM_OK;
}

static wm_status declare(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const bool edac = description->scheme == WM_SCHEME_EDAC,
               integrates = edac || !description->summation_density;
    wm_calc compression = continuity, diffusion = density_diffusion;
    compression.writes = diffusion.writes = edac ? "pressure" : "density";
    const wm_calc *const calcs[] = {description->summation_density ? &density_sum : NULL,
                                    edac ? NULL : &tait_pressure,
                                    sph->sets[WM_WALL].is_empty ? NULL : &wall_state,
                                    integrates ? &compression : NULL,
                                    integrates && description->density_diffusion.value > 0 ? &diffusion
                                                                                           : NULL,
                                    &momentum};
    for (size_t index = 0; index < WM_COUNT(calcs); index++)
        WM_TRY(calcs[index] ? wm_sph_add_calc(sph, calcs[index]) : WM_OK);
    WM_TRY(wm_sph_offer_loads(sph, &wall_load));
    wm_text_print(&sph->common_code, "#define IS_EDAC %d\n#define HAS_ARTIFICIAL_VISCOSITY %d\n", edac,
                  description->artificial_viscosity > 0);
    WM_TRY(wm_source_append(&sph->common_code, "sph/physics/liquid/liquid.cl"));
    return declare_viscosity(sph);
}

static wm_status survey(wm_sph *sph, bool exactly) {
    WM_TRY(wm_sph_survey_fluid(sph, exactly, NULL));
    if (exactly && sph->description->sph->background_pressure != 0 && sph->survey.has_free_surface)
        wm_warn(
            sph->description->sph->where,
            "a background pressure pushes a free surface apart; use it only where fluid fills the domain");
    return WM_OK;
}

static wm_status set_constants(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    wm_sph_constants *k = &sph->constants;
    const bool is_free = sph->survey.has_free_surface;
    const double density = k->rest_density, c = k->sound_speed, h = k->smoothing_length;
    const double diffusion = 2 * description->density_diffusion.value * h / c,
                 artificial = description->artificial_viscosity * h * c * density,
                 dynamic = density * wm_sph_highest_viscosity(description);
    const double barrier_radius = 0.515 * sqrt(sph->lattice.dimensions) * k->spacing,
                 barrier_frequency = 2 * c / h;
    const wm_sph_value values[] = {
        {"bulk_modulus", density * c * c},
        {"lowest_density", 0.2 * density},
        {"highest_density", 2 * density},
        // A sum that a free surface cuts short would read as suction.
        {"lowest_summed_density", is_free ? density : 0},
        {"twice_background_pressure", 2 * description->background_pressure},
        {"diffusion", diffusion},
        {"artificial_viscosity", artificial},
        {"softening", 0.01 * h * h},
        {"dynamic_viscosity", dynamic},
        {"confinement", !is_free},
        // Air would get between a wall and fluid that pulls on it.
        {"lowest_wall_pressure", is_free ? 0 : -density * c * c},
        {"barrier_radius", barrier_radius},
        {"barrier_stiffness", barrier_frequency * barrier_frequency / barrier_radius}};
    for (size_t index = 0; index < WM_COUNT(values); index++)
        WM_TRY(wm_sph_set_constant(sph, values[index].key, values[index].value));
    // Artificial viscosity and density diffusion limit the step as a viscosity does.
    sph->diffusivity = fmax((dynamic + artificial / 8) / density, diffusion * c * c / 2);
    k->fastest_sound = 0;
    for (size_t index = 0; index < description->fluid_count; index++)
        k->fastest_sound =
            fmax(k->fastest_sound, c * sqrt(density / description->fluids[index].material->density.value));
    return WM_OK;
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_sph_fluid *fluid = &sph->description->sph->fluids[site->source];
    const double modulus =
        sph->constants.rest_density * sph->constants.sound_speed * sph->constants.sound_speed;
    const double seventh_power = 1 + 7 * site->pressure / modulus;
    const bool has_density = site->density > 0;
    if (!has_density && seventh_power <= 0)
        return wm_refuse_at(fluid->where,
                            "no density gives the initial pressure of %g Pa; raise 'sound_speed'",
                            site->pressure);
    wm_sph_fill(batch, "pressure",
                has_density ? modulus * (pow(site->density / site->rest_density, 7) - 1) / 7
                            : site->pressure);
    wm_sph_fill(batch, "density",
                has_density ? site->density : site->rest_density * pow(seventh_power, 1.0 / 7));
    wm_sph_fill(batch, "viscosity", site->rest_density * fluid->material->kinematic_viscosity);
    return WM_OK;
}

const wm_sph_feature wm_sph_liquid_feature = {.is_used = is_liquid,
                                              .declare = declare,
                                              .survey = survey,
                                              .choose_sound_speed = wm_sph_choose_sound_speed,
                                              .set_constants = set_constants,
                                              .fill = fill};

static const wm_calc barrier[] = {{.name = "body_barrier",
                                   .reads = "position",
                                   .neighbour_reads = {NULL, "position surface"},
                                   .writes = "velocity",
                                   .integrating = true},
                                  {0}};

static bool has_barrier(const wm_sph_case *description) {
    return is_liquid(description) && description->body_count > 0;
}

const wm_sph_feature wm_sph_barrier_feature = {.is_used = has_barrier, .calcs = barrier};
