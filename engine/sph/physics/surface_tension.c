// Surface tension at free surfaces and between liquids, and contact angles at walls.
#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/physics/liquid/liquid.h"

#include <math.h>

// Over the capillary speed: the default sound speed, and the least that the time step reckons with.
static const double usual_sound = 8, least_sound = 6;

// Only those that are kept outlast a step.
enum { OWN = WM_PROPERTY_INTERNAL, SHARED = OWN | WM_PROPERTY_HALO, KEPT = SHARED | WM_PROPERTY_STATE };
static const wm_sph_property properties[] = {{"surface_normal", "1", SHARED | WM_SPH_VECTOR},
                                             {"curvature", "1/m", SHARED},
                                             {"surface_tension", "N/m", KEPT},
                                             {"past_curvature", "1/m", KEPT},
                                             {"owed_velocity", "m/s", KEPT | WM_SPH_VECTOR},
                                             {"owed_flow", "m/s^2", KEPT | WM_SPH_VECTOR},
                                             {"line_load", "Pa/m", KEPT | WM_SPH_VECTOR},
                                             {"line_grip", "1", KEPT | WM_SPH_VECTOR},
                                             {"curvature_lead", "1/m", OWN},
                                             {"capillary_remainder", "m/s^2", KEPT | WM_SPH_VECTOR},
                                             {0}};
static const wm_sph_property between_liquids[] = {
    {"phase", "1", KEPT},
    {"wetting_tension", "N/m", KEPT},
    {"own_tension", "N/m", KEPT},
    {"raggedness", "1", SHARED},
    {"per_unlike", "1", SHARED},
    {"outer_normal", "1", SHARED | WM_SPH_VECTOR},
    {"outer_curvature", "1/m", SHARED},
};

#define TENSE "position velocity surface_exposure surface_tension phase? wetting_tension? rest_density?"
#define PULLING "position phase? surface_normal measures own_tension?"
#define OWING "position phase? owed_velocity past_curvature capillary_remainder per_unlike? rest_density?"
static const wm_calc calcs[] = {
    {.name = "surface_normal",
     .reads = TENSE " line_grip past_curvature opening?",
     .neighbour_reads = {TENSE, "position wetting surface velocity? motion?"},
     .writes = "surface_normal measures element contact_line line_load raggedness? per_unlike? outer_normal?",
     .group = WM_SPH_KICK},
    {.name = "surface_curvature",
     .reads = "position phase? surface_normal outer_normal?",
     .neighbour_reads = {"position phase? surface_normal outer_normal? measures"},
     .writes = "curvature outer_curvature?",
     .group = WM_SPH_KICK},
    {.name = "capillary_force",
     .reads = PULLING " element contact_line past_curvature owed_velocity surface_tension rest_density?",
     .neighbour_reads = {PULLING " curvature outer_curvature?"},
     .writes = "velocity",
     .integrating = true,
     .leaves = "curvature_lead capillary_remainder",
     .group = WM_SPH_KICK},
    {.name = "capillary_memory",
     .reads = OWING " owed_flow curvature_lead element contact_line line_grip",
     .neighbour_reads = {OWING},
     .writes = "past_curvature owed_velocity owed_flow line_grip",
     .integrating = true,
     .group = WM_SPH_DRIFT},
    {0}};

// The kernel constants of the tensions that the case gives for pairs of materials.
static const char *const given_names[WM_SPH_MOST_INTERFACES] = {
    "tension_0", "tension_1", "tension_2", "tension_3", "tension_4", "tension_5", "tension_6", "tension_7"};

// The number of the first fluid of this material.
static size_t phase_of(const wm_sph_case *description, const wm_material *material) {
    size_t phase = 0;
    while (description->fluids[phase].material != material)
        phase++;
    return phase;
}

static double highest_tension(const wm_sph_case *description) {
    double highest = 0;
    for (size_t index = 0; index < description->fluid_count; index++)
        highest = fmax(highest, description->fluids[index].material->surface_tension);
    for (size_t index = 0; index < description->interface_count; index++)
        highest = fmax(highest, description->interfaces[index].tension);
    return highest;
}

// Of the shortest ripples.
static double capillary_speed(const wm_sph *sph) {
    return sqrt(highest_tension(sph->description->sph) /
                (sph->constants.rest_density * sph->lattice.spacing));
}

// A wall draws a liquid with this tension times the cosine of its contact angle.
static double wetting_tension(const wm_sph_case *description, const wm_material *material) {
    for (size_t index = 0; material->surface_tension == 0 && index < description->interface_count; index++) {
        const wm_sph_interface *between = &description->interfaces[index];
        if (between->materials[0] == material)
            return between->materials[1]->surface_tension + between->tension;
    }
    return material->surface_tension;
}

static double tension_between(const wm_sph_case *description, const wm_material *first,
                              const wm_material *second) {
    for (size_t index = 0; index < description->interface_count; index++) {
        const wm_sph_interface *between = &description->interfaces[index];
        if ((between->materials[0] == first && between->materials[1] == second) ||
            (between->materials[0] == second && between->materials[1] == first))
            return between->tension;
    }
    return fabs(first->surface_tension - second->surface_tension);
}

// The tension of a surface is the sum of those of its two sides, one of which may be air. With more than two
// liquids that holds only roughly.
static double own_tension(const wm_sph_case *description, const wm_material *material) {
    double sum = 0, count = 0;
    for (size_t index = 0; index < description->fluid_count; index++) {
        const wm_material *other = description->fluids[index].material;
        if (other == material || phase_of(description, other) != index)
            continue;
        sum += (material->surface_tension + tension_between(description, material, other) -
                other->surface_tension) /
               2;
        count++;
    }
    return fmax(sum, 0) / fmax(count, 1);
}

// Their entries are named in tensions.cl.
static wm_status add_arrays(wm_sph *sph, bool mixes) {
    const int axes = sph->description->dimensions;
    const wm_type real = sph->description->precision;
    const wm_property arrays[] = {{"measures", real, mixes ? 6 : 5, "1", SHARED},
                                  {"element", real, (mixes ? 3 : 1) * axes + 2, "1", OWN},
                                  {"contact_line", real, 3 * axes, "1", OWN}};
    for (size_t index = 0; index < WM_COUNT(arrays); index++)
        WM_TRY(wm_property_add(&sph->tables[WM_FLUID], arrays[index]));
    return WM_OK;
}

static wm_status declare(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    bool mixes = false;
    for (size_t index = 0; index < description->fluid_count; index++)
        mixes |= description->fluids[index].material != description->fluids->material;
    for (size_t index = 0; mixes && index < WM_COUNT(between_liquids); index++)
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, between_liquids[index].name, between_liquids[index].unit,
                                   between_liquids[index].flags));
    WM_TRY(add_arrays(sph, mixes));
    wm_text_print(&sph->pass_code, "#define SET_GIVEN_TENSIONS");
    for (size_t index = 0; index < description->interface_count; index++)
        for (int side = 0; side < 2; side++)
            wm_text_print(&sph->pass_code,
                          " if (b->phase == %zu) tension = a->phase == (lanes)%zu ? (lanes)k->%s : tension;",
                          phase_of(description, description->interfaces[index].materials[side]),
                          phase_of(description, description->interfaces[index].materials[!side]),
                          given_names[index]);
    wm_text_print(&sph->pass_code, "\n");
    WM_TRY(wm_sph_add_property(sph, WM_WALL, "wetting", "1", KEPT));
    return wm_source_append(&sph->pass_code, "sph/physics/surface_tension/tensions.cl");
}

static wm_status plan(wm_sph *sph) {
    sph->survey.driven_speed = hypot(sph->survey.driven_speed, usual_sound / 10 * capillary_speed(sph));
    return WM_OK;
}

static wm_status set_constants(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const double speed = capillary_speed(sph), sound = sph->constants.sound_speed;
    for (size_t index = 0; index < description->interface_count; index++)
        WM_TRY(wm_sph_set_constant(sph, given_names[index], description->interfaces[index].tension));
    WM_TRY(wm_sph_set_constant(sph, "capillary_speed", speed));
    WM_TRY(wm_sph_set_constant(sph, "capillarity", fmin(usual_sound * speed / sound, 1)));
    WM_TRY(wm_sph_set_constant(sph, "repayment", 0.04 * sound / wm_sph_stiff_length(description)));
    return wm_sph_set_constant(sph, "adhesion", 2 * highest_tension(description) / sph->lattice.spacing);
}

// This acts only where the case gives a low sound speed.
static void limit_step(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const double lightness = sph->constants.fastest_sound / sph->constants.sound_speed;
    sph->control.step_size =
        fmin(sph->control.step_size, description->cfl.value * wm_sph_stiff_length(description) /
                                         (least_sound * lightness * capillary_speed(sph)));
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_sph_case *description = sph->description->sph;
    const wm_material *material = description->fluids[site->source].material;
    wm_sph_fill(batch, "phase", (double)phase_of(description, material));
    wm_sph_fill(batch, "surface_tension", material->surface_tension);
    wm_sph_fill(batch, "own_tension", own_tension(description, material));
    wm_sph_fill(batch, "wetting_tension", wetting_tension(description, material));
    return WM_OK;
}

const wm_sph_feature wm_sph_surface_tension_feature = {.is_used = wm_sph_has_surface_tension,
                                                       .calcs = calcs,
                                                       .properties = properties,
                                                       .declare = declare,
                                                       .plan = plan,
                                                       .set_constants = set_constants,
                                                       .fill = fill,
                                                       .limit_step = limit_step};
