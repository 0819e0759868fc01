// Power-law, Bingham and Herschel-Bulkley liquids. An elastic stress that relaxes by their law bears most of
// the shear, so no viscosity limits the step, and a paste below its yield stress is a solid.
#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/physics/liquid/liquid.h"

#include <math.h>

// The shear modulus over the bulk modulus, and the highest kinematic viscosity over c h. The second damps
// the shear waves of the first, and shortens the step by a fifth.
static const double shear_share = 0.15, viscous_share = 0.1;
// Beyond this elastic strain the sound speed rises, and the shear modulus with it.
static const double most_strain = 0.03;

enum { SHARED = WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL };
// A Newtonian liquid has the `flow_index` 0.
static const wm_sph_property properties[] = {{"elastic_stress", "Pa", SHARED | WM_SPH_SYMMETRIC},
                                             {"hourglass_force", "Pa*m", SHARED | WM_SPH_VECTOR},
                                             {"corrected_stress", "Pa", SHARED | WM_SPH_MATRIX},
                                             {"stress_on_wall", "Pa", SHARED},
                                             {"flow_index", "1", SHARED},
                                             {"fluidity", "1", SHARED},
                                             {"shear_rate", "1/s", WM_SPH_HALO_STATE},
                                             {"shear_stress", "Pa", WM_SPH_HALO_STATE},
                                             {"consistency", "mixed", WM_SPH_INTERNAL_STATE},
                                             {"yield_stress", "Pa", WM_SPH_INTERNAL_STATE},
                                             {0}};

#define STRESSED "position density corrected_stress hourglass_force flow_index"
static const wm_calc force = {.name = "paste_force",
                              .reads = STRESSED " stress_on_wall rest_density?",
                              .neighbour_reads = {STRESSED, "position surface"},
                              .writes = "velocity",
                              .integrating = true,
                              .group = WM_SPH_KICK};
static const wm_calc stress = {
    .name = "paste_stress",
    .reads = "position velocity elastic_stress hourglass_force flow_index consistency yield_stress "
             "surface_exposure "
             "rest_density?",
    .neighbour_reads = {"position velocity density flow_index", "position velocity? surface"},
    .writes = "elastic_stress hourglass_force",
    .integrating = true,
    .leaves =
        "corrected_stress stress_on_wall fluidity shear_rate shear_stress viscosity material_viscosity?",
    .group = WM_SPH_DRIFT};

static wm_status declare(wm_sph *sph) {
    WM_TRY(wm_sph_vary_viscosity(sph));
    // It is no longer the liquid's, but only a small part of that.
    sph->tables[WM_FLUID].properties[wm_sph_find_property(&sph->sets[WM_FLUID], "viscosity")].flags |=
        WM_PROPERTY_INTERNAL;
    WM_TRY(wm_sph_add_calc(sph, &force));
    return wm_sph_add_calc(sph, &stress);
}

static wm_status set_constants(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const wm_sph_constants *k = &sph->constants;
    const double diffusivity = viscous_share * k->sound_speed * wm_sph_stiff_length(description);
    for (const wm_sph_fluid *fluid = description->fluids;
         fluid < description->fluids + description->fluid_count; fluid++)
        if (wm_material_is_paste(fluid->material))
            sph->viscosity = fmax(sph->viscosity,
                                  diffusivity * sqrt(k->rest_density / fluid->material->density.value) +
                                      wm_sph_constant(sph, "artificial_viscosity") / (8 * k->rest_density));
    WM_TRY(wm_sph_set_constant(sph, "shear_modulus", shear_share * wm_sph_constant(sph, "bulk_modulus")));
    WM_TRY(wm_sph_set_constant(sph, "sound_per_stress", 1 / (most_strain * shear_share * k->rest_density)));
    return wm_sph_set_constant(sph, "viscous_length", viscous_share * wm_sph_stiff_length(description));
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_material *material = sph->description->sph->fluids[site->source].material;
    wm_sph_fill(batch, "flow_index", material->flow_index);
    wm_sph_fill(batch, "consistency",
                material->consistency + material->density.value * material->kinematic_viscosity);
    wm_sph_fill(batch, "yield_stress", material->yield_stress);
    if (wm_material_is_paste(material)) {
        const double viscosity = site->rest_density * sph->constants.sound_speed *
                                 wm_sph_constant(sph, "viscous_length") / fmax(material->flow_index, 1);
        wm_sph_fill(batch, "viscosity", viscosity);
        wm_sph_fill(batch, "material_viscosity", viscosity);
    }
    return WM_OK;
}

const wm_sph_feature wm_sph_pastes_feature = {.is_used = wm_sph_has_pastes,
                                              .properties = properties,
                                              .declare = declare,
                                              .set_constants = set_constants,
                                              .fill = fill};
