// Smagorinsky's eddy viscosity, and Prandtl's over no-slip walls.
#include "engine/sph/physics/liquid/liquid.h"

#include <math.h>

static const wm_sph_key keys[] = {{"turbulence",
                                   "the constant of Smagorinsky's eddy viscosity, where true is 0.12; 0",
                                   .high = 1.2, .if_true = 0.12, .schemes = ~(1U << WM_SCHEME_GAS)},
                                  {0}};

static const wm_sph_property properties[] = {
    {"material_viscosity", "Pa*s", WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL}, {0}};

static const wm_calc calcs[] = {
    {.name = "eddy_viscosity",
     .reads = "position velocity material_viscosity rest_density?",
     .neighbour_reads = {"position velocity density wall_nearness? friction_speed?",
                         "position velocity? surface friction_speed? friction_depth?"},
     .integrating = true,
     .leaves = "viscosity wall_nearness? friction_speed?",
     .group = WM_SPH_KICK},
    {0}};

static bool is_used(const wm_sph_case *description) {
    return wm_sph_setting(description, "turbulence") > 0;
}

static wm_status declare(wm_sph *sph) {
    if (wm_sph_is_corrected(sph->description->sph) && wm_sph_has_no_slip(sph->description)) {
        const unsigned flags = WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL | WM_SPH_SINCE_4;
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, "wall_nearness", "1/m", flags));
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, "friction_speed", "m/s", flags));
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "friction_speed", "m/s",
                                   WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL));
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "friction_depth", "m",
                                   WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL));
    }
    return wm_sph_vary_viscosity(sph);
}

static wm_status set_constants(wm_sph *sph) {
    const double constant = wm_sph_setting(sph->description->sph, "turbulence");
    return wm_sph_set_constant(sph, "mixing_area", pow(constant * sph->lattice.spacing, 2));
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_material *material = sph->description->sph->fluids[site->source].material;
    wm_sph_fill(batch, "material_viscosity", site->rest_density * material->kinematic_viscosity);
    return WM_OK;
}

const wm_sph_feature wm_sph_turbulence_feature = {
    keys, is_used, calcs, properties, .declare = declare, .set_constants = set_constants, .fill = fill};
