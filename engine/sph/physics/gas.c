// An ideal gas with shocks, whose smoothing lengths follow its density.
#include "engine/sph/physics/fluid/fluid.h"

#include <math.h>

static const wm_sph_key keys[] = {{"adiabatic_index", "a gas's ratio of specific heats; 1.4", .fallback = 1.4,
                                   .low = 1, .high = 10, .above_low = true, .schemes = 1 << WM_SCHEME_GAS},
                                  {"largest_smoothing",
                                   "the factor by which a gas's smoothing length may grow; 8", .fallback = 8,
                                   .low = 1, .high = 30, .schemes = 1 << WM_SCHEME_GAS},
                                  {0}};

static const wm_sph_property properties[] = {
    {"thermal_energy", "J/kg", WM_SPH_HALO_STATE},
    {"smoothing_length", "m", WM_SPH_HALO_STATE},
    {"sound_speed", "m/s", WM_PROPERTY_HALO},
    {"push", "Pa/m^2", WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL},
    {"limiter", "1", WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL},
    {"smoothing_guess", "m", WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL},
    {"anchor_smoothing", "m", WM_SPH_INTERNAL_STATE},
    {"signal_speed", "m/s", WM_PROPERTY_INTERNAL},
    {0}};

#define GAS_STATE                                                                                            \
    "position velocity density rest_density thermal_energy smoothing_length sound_speed push limiter"

static const wm_calc calcs[] = {
    {.name = "gas_guess", .reads = "smoothing_length", .writes = "smoothing_guess"},
    {.name = "gas_density",
     .reads = "position smoothing_length smoothing_guess rest_density thermal_energy",
     .neighbour_reads = {"position", "position"},
     .writes = "smoothing_length density pressure sound_speed push"},
    {.name = "gas_dynamics",
     .reads = GAS_STATE,
     .neighbour_reads = {GAS_STATE, "position"},
     .writes = "position velocity thermal_energy smoothing_length",
     .integrating = true,
     .leaves = "limiter signal_speed"},
    {0}};
static const wm_calc gas_load = {.name = "gas_load",
                                 .set = WM_WALL,
                                 .reads = "position surface ghost_cell?",
                                 .neighbour_reads = {"position smoothing_length push"},
                                 .writes = "load"};

static bool is_used(const wm_sph_case *description) {
    return description->scheme == WM_SCHEME_GAS;
}

static wm_status declare(wm_sph *sph) {
    WM_TRY(wm_sph_offer_loads(sph, &gas_load));
    return wm_source_append(&sph->common_code, "sph/physics/gas/gas.cl");
}

static wm_status add_sound(const wm_sph_case *sph, const wm_sph_site *site, double *square) {
    const bool has_density = site->rest_density > 0 && isfinite(site->rest_density);
    if (!has_density || site->pressure <= 0)
        return wm_refuse_at(sph->fluids[site->source].where,
                            "the %s of the gas '%s' must be positive, but is %g at (%g, %g, %g)",
                            has_density ? "pressure" : "density", sph->fluids[site->source].name,
                            has_density ? site->pressure : site->rest_density, site->position[0],
                            site->position[1], site->position[2]);
    *square = pow(sqrt(*square) +
                      sqrt(wm_sph_setting(sph, "adiabatic_index") * site->pressure / site->rest_density),
                  2);
    return WM_OK;
}

static wm_status survey(wm_sph *sph, bool exactly) {
    return wm_sph_survey_fluid(sph, exactly, add_sound);
}

static wm_status choose_sound_speed(wm_sph *sph) {
    sph->constants.sound_speed = sph->survey.highest_speed;
    sph->sound_speed_origin = ", the highest at the start, with the flow's";
    return WM_OK;
}

static wm_status set_constants(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const wm_sph_lattice *lattice = &sph->lattice;
    double widening = wm_sph_setting(description, "largest_smoothing");
    // No particle may meet a neighbour from both sides of a period.
    for (int axis = 0; axis < lattice->dimensions; axis++)
        if (lattice->periodic[axis])
            widening =
                fmin(widening, fmax(1, 0.499 * lattice->range[axis] / (lattice->support + lattice->skin)));
    sph->constants.widest_allowed = widening * lattice->smoothing_length;
    WM_TRY(wm_sph_set_constant(sph, "adiabatic_index", wm_sph_setting(description, "adiabatic_index")));
    WM_TRY(wm_sph_set_constant(sph, "shock_viscosity", description->artificial_viscosity));
    return wm_sph_set_constant(sph, "narrowest_smoothing", lattice->smoothing_length / 30);
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    wm_sph_fill(batch, "pressure", site->pressure);
    wm_sph_fill(batch, "density", site->rest_density);
    wm_sph_fill(batch, "thermal_energy",
                site->pressure / ((wm_sph_constant(sph, "adiabatic_index") - 1) * site->rest_density));
    wm_sph_fill(batch, "smoothing_length", sph->lattice.smoothing_length);
    wm_sph_fill(batch, "smoothing_guess", sph->lattice.smoothing_length);
    wm_sph_fill(batch, "anchor_smoothing", sph->lattice.smoothing_length);
    wm_sph_fill(batch, "limiter", 1);
    return WM_OK;
}

const wm_sph_feature wm_sph_gas_feature = {keys,
                                           is_used,
                                           calcs,
                                           properties,
                                           .declare = declare,
                                           .survey = survey,
                                           .choose_sound_speed = choose_sound_speed,
                                           .set_constants = set_constants,
                                           .fill = fill};
