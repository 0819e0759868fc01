#include "engine/sph/physics/heat/heat.h"

#include "engine/case/heat.h"
#include "engine/sph/setup/listed.h"
#include "engine/sph/setup/smoothing.h"
#include "engine/sph/step/case_code.h"

#include <math.h>

bool wm_sph_has_heated_walls(const wm_case *description) {
    const wm_heat_case *heat = description->sph->heat;
    for (size_t solid = 0; heat && solid < wm_sph_solid_count(description); solid++)
        if (heat->walls[solid].rise || heat->walls[solid].heat_flux)
            return true;
    return false;
}

static bool mixes_materials(const wm_sph_case *sph) {
    for (size_t fluid = 1; fluid < sph->fluid_count; fluid++)
        if (sph->fluids[fluid].material != sph->fluids[0].material)
            return true;
    return false;
}

static wm_status declare_properties(const wm_case *description, wm_sph_physics *physics) {
    const unsigned state = WM_PROPERTY_STATE, halo = WM_PROPERTY_HALO, internal = WM_PROPERTY_INTERNAL;
    const bool on_walls = wm_sph_has_heated_walls(description);
    const struct {
        const char *name, *unit;
        int set;
        unsigned flags;
        bool wanted;
    } rows[] = {
        {"temperature", "K", WM_FLUID, state | halo, true},
        {"temperature_rise", "K", WM_FLUID, state | halo, true},
        {"temperature_change", "K", WM_FLUID, state | halo | internal, true},
        {"heating", "W/m^3", WM_FLUID, state | halo, true},
        {"thermal_conductivity", "W/m/K", WM_FLUID, state | halo, mixes_materials(description->sph)},
        {"settled_rise", "K", WM_FLUID, state | internal, true},
        {"heat_capacity", "J/m^3/K", WM_FLUID, state | internal, true},
        {"thermal_expansion", "1/K", WM_FLUID, state | internal, true},
        {"holds_temperature", "1", WM_WALL, halo, on_walls},
        {"ghost_rise", "K", WM_WALL, halo, on_walls},
        {"heat_supply", "W/m", WM_WALL, halo, on_walls},
        {"heat_flow", "W/m^3", WM_WALL, 0, on_walls},
    };
    for (size_t index = 0; index < WM_COUNT(rows); index++)
        if (rows[index].wanted)
            WM_TRY(wm_property_add(&physics->tables[rows[index].set],
                                   (wm_property){rows[index].name, description->precision, 1,
                                                 rows[index].unit, rows[index].flags}));
    return WM_OK;
}

static const wm_calc temperature = {
    .name = "heat_temperature",
    .reads = "position temperature_change settled_rise",
    .writes = "temperature temperature_rise temperature_change settled_rise heating",
    .follows_advance = true};
static const wm_calc walls = {.name = "heat_walls",
                              .kind = WM_PAIRWISE,
                              .set = WM_WALL,
                              .reads = "position solid",
                              .neighbour_reads = {"position density temperature_rise"},
                              .writes = "holds_temperature ghost_rise heat_supply heat_flow"};
static const wm_calc conduction = {.name = "heat_conduction",
                                   .kind = WM_PAIRWISE,
                                   .reads = "position density temperature_rise heating heat_capacity",
                                   .neighbour_reads = {"position density temperature_rise",
                                                       "position holds_temperature ghost_rise heat_supply"},
                                   .writes = "temperature_change",
                                   .integrating = true};
static const wm_calc buoyancy = {.name = "heat_buoyancy",
                                 .reads = "position temperature_rise thermal_expansion",
                                 .writes = "velocity",
                                 .integrating = true};

wm_status wm_sph_heat_plan(const wm_case *description, wm_sph_physics *physics) {
    WM_TRY(declare_properties(description, physics));
    WM_TRY(wm_sph_insert_calc(physics, &temperature, 0));
    wm_calc conducting = conduction;
    if (wm_sph_has_heated_walls(description) && physics->has_walls)
        WM_TRY(wm_sph_insert_calc(physics, &walls, wm_sph_place_for_wall_calc(physics)));
    else
        conducting.neighbour_reads[WM_WALL] = NULL;
    WM_TRY(wm_sph_add_calc(physics, &conducting));
    return wm_sph_add_calc(physics, &buoyancy);
}

// The sum of V_a V_w F over the pairs across a flat wall of the lattice, for each unit of its area.
static double contact_per_area(const wm_sph *sph) {
    const wm_sph_lattice *lattice = &sph->lattice;
    const wm_sph_kernel kernel = sph->description->sph->kernel;
    const double step[3] = {lattice->spacing, lattice->spacing, lattice->spacing};
    const int span = (int)(lattice->support / lattice->spacing), depth = lattice->dimensions == 3 ? span : 0;
    double sum = 0;
    for (int across = 1; across <= span; across++)
        for (int j = -span; j <= span; j++)
            for (int k = -depth; k <= depth; k++)
                sum += across *
                       wm_sph_slope(kernel, hypot(hypot(across, j), k) * lattice->spacing / lattice->support);
    return sum * lattice->spacing *
           wm_sph_normalise(kernel, lattice->dimensions, step, lattice->support).slope;
}

static wm_status write_walls(const wm_sph *sph, wm_text *code, wm_numbers *constants) {
    WM_TRY(wm_sph_define_constant("SUPPLY_PER_FLUX", 1 / contact_per_area(sph), code, constants));
    wm_text_print(code, "#define SET_WALL_HEAT");
    for (size_t solid = 0; solid < wm_sph_solid_count(sph->description); solid++) {
        const wm_heat_wall *wall = &sph->description->sph->heat->walls[solid];
        if (!wall->rise && !wall->heat_flux)
            continue;
        wm_text_print(code, " if (solid == %zu) { %s = ", solid, wall->rise ? "held = 1; rise" : "flux");
        WM_TRY(wm_expression_emit(wall->rise ? wall->rise : wall->heat_flux, code, constants));
        wm_text_print(code, "; }");
    }
    wm_text_print(code, "\n");
    return WM_OK;
}

wm_status wm_sph_heat_write(const wm_sph *sph, wm_text *code, wm_numbers *constants) {
    const wm_sph_case *description = sph->description->sph;
    const wm_heat_case *heat = description->heat;
    const bool mixes = mixes_materials(description);
    WM_TRY(wm_sph_define_constant("REFERENCE_TEMPERATURE", heat->reference_temperature, code, constants));
    WM_TRY(wm_sph_define_constant("CONDUCTIVITY", description->fluids->material->thermal_conductivity.value,
                                  code, constants));
    wm_text_print(code, "#define MIXES_CONDUCTIVITIES %d\n#define CONDUCTIVITY_OF(record, p) %s\n", mixes,
                  mixes ? "(record)->thermal_conductivity" : "(p)->CONDUCTIVITY");
    wm_text_print(code, "#define SET_BUOYANT_GRAVITY");
    for (int axis = 0; heat->has_own_gravity && axis < sph->lattice.dimensions; axis++)
        WM_TRY(wm_sph_print_assignment(code, "gravity", axis, heat->gravity[axis], constants));
    wm_text_print(code, "%s\n#define SET_HEATING",
                  heat->has_own_gravity ? "" : " gravity_at(a, around, gravity);");
    if (heat->heating) {
        wm_text_print(code, " a->record.heating = ");
        WM_TRY(wm_expression_emit(heat->heating, code, constants));
        wm_text_print(code, ";");
    }
    wm_text_print(code, "\n");
    return write_walls(sph, code, constants);
}

wm_status wm_sph_heat_fill(const wm_sph *sph, const wm_sph_site *site, char *const rows[WM_ROW_KINDS]) {
    const wm_heat_case *heat = sph->description->sph->heat;
    const wm_material *material = sph->description->sph->fluids[site->source].material;
    const double *listed = NULL;
    WM_TRY(wm_sph_listed_value(site, "temperature", 1, &listed));
    const double rise = listed ? *listed - heat->reference_temperature
                               : wm_expression_value(heat->rises[site->source], site->position, 0);
    const double settled = sph->description->precision == WM_F32 ? (float)rise : rise;
    const struct {
        const char *name;
        double value;
    } values[] = {{"temperature", heat->reference_temperature + rise},
                  {"temperature_rise", rise},
                  {"settled_rise", settled},
                  {"temperature_change", rise - settled},
                  {"heat_capacity", material->density.value * material->specific_heat.value},
                  {"thermal_expansion", material->thermal_expansion},
                  {"thermal_conductivity", material->thermal_conductivity.value}};
    const size_t count = WM_COUNT(values) - !mixes_materials(sph->description->sph);
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_sph_fill_property(sph, site, rows, values[index].name, &values[index].value, heat->where));
    return WM_OK;
}
