#include "engine/sph/physics/heat/heat.h"

#include "engine/case/heat.h"
#include "engine/sph/lattice/smoothing.h"
#include "engine/sph/physics/fluid/fluid.h"
#include "engine/sph/setup/listed.h"

#include <math.h>

static bool is_used(const wm_sph_case *description) {
    return description->heat != NULL;
}

static bool has_heated_walls(const wm_case *description) {
    const wm_heat_case *heat = description->sph->heat;
    for (size_t solid = 0; solid < wm_sph_solid_count(description); solid++)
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

static wm_status declare_properties(wm_sph *sph) {
    const unsigned state = WM_PROPERTY_STATE, halo = WM_PROPERTY_HALO, internal = WM_PROPERTY_INTERNAL;
    const bool on_walls = has_heated_walls(sph->description);
    const struct {
        const char *name, *unit;
        int set;
        unsigned flags;
        bool wanted;
    } rows[] = {
        {"temperature", "K", WM_FLUID, state | halo | WM_SPH_SHOWN, true},
        {"temperature_rise", "K", WM_FLUID, state | halo, true},
        {"temperature_change", "K", WM_FLUID, state | halo | internal, true},
        {"heating", "W/m^3", WM_FLUID, state | halo, true},
        {"thermal_conductivity", "W/m/K", WM_FLUID, state | halo, mixes_materials(sph->description->sph)},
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
            WM_TRY(wm_sph_add_property(sph, rows[index].set, rows[index].name, rows[index].unit,
                                       rows[index].flags));
    return WM_OK;
}

static const wm_calc temperature = {
    .name = "heat_temperature",
    .reads = "position temperature_change settled_rise",
    .writes = "temperature temperature_rise temperature_change settled_rise heating",
    .follows_advance = true};
static const wm_calc walls = {.name = "heat_walls",
                              .set = WM_WALL,
                              .reads = "position solid wall_depth surface ghost_cell?",
                              .neighbour_reads = {"position density temperature_rise thermal_conductivity?"},
                              .writes = "holds_temperature ghost_rise heat_supply heat_flow"};
static const wm_calc conduction = {
    .name = "heat_conduction",
    .reads = "position density temperature_rise heating heat_capacity rest_density? thermal_conductivity?",
    .neighbour_reads = {"position density temperature_rise thermal_conductivity?",
                        "position holds_temperature ghost_rise heat_supply"},
    .writes = "position temperature_change",
    .integrating = true};
static const wm_calc buoyancy = {.name = "heat_buoyancy",
                                 .reads = "position temperature_rise thermal_expansion",
                                 .writes = "velocity",
                                 .integrating = true,
                                 .group = WM_SPH_KICK};

static wm_status declare(wm_sph *sph) {
    WM_TRY(declare_properties(sph));
    WM_TRY(wm_sph_insert_calc(sph, &temperature, 0));
    wm_calc conducting = conduction;
    if (has_heated_walls(sph->description) && !sph->sets[WM_WALL].is_empty)
        WM_TRY(wm_sph_insert_calc(sph, &walls, wm_sph_place_for_wall_calc(sph)));
    else
        conducting.neighbour_reads[WM_WALL] = NULL;
    WM_TRY(wm_sph_add_calc(sph, &conducting));
    return wm_sph_add_calc(sph, &buoyancy);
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
                sum += across * wm_sph_gradient_factor(kernel, hypot(hypot(across, j), k) * lattice->spacing /
                                                                   lattice->support);
    return sum * lattice->spacing *
           wm_sph_normalise(kernel, lattice->dimensions, step, lattice->support).gradient;
}

static wm_status write_walls(wm_sph *sph) {
    wm_text *code = &sph->pass_code;
    WM_TRY(wm_sph_define_literal(sph, "SUPPLY_PER_FLUX", 1 / contact_per_area(sph)));
    wm_text_print(code, "#define SET_WALL_HEAT");
    for (size_t solid = 0; solid < wm_sph_solid_count(sph->description); solid++) {
        const wm_heat_wall *wall = &sph->description->sph->heat->walls[solid];
        if (!wall->rise && !wall->heat_flux)
            continue;
        wm_text_print(code, " if (solid == %zu) held = %d,", solid, wall->rise != NULL);
        WM_TRY(wm_sph_print_assignment(sph, wall->rise ? "rise" : "flux", -1,
                                       wall->rise ? wall->rise : wall->heat_flux));
    }
    wm_text_print(code, "\n");
    return WM_OK;
}

static wm_status plan(wm_sph *sph) {
    wm_text *code = &sph->pass_code;
    const wm_sph_case *description = sph->description->sph;
    const wm_heat_case *heat = description->heat;
    sph->survey.driven_speed = hypot(sph->survey.driven_speed, wm_sph_buoyant_speed(sph->description));
    WM_TRY(wm_sph_define_literal(sph, "REFERENCE_TEMPERATURE", heat->reference_temperature));
    WM_TRY(wm_sph_define_literal(sph, "CONDUCTIVITY",
                                 description->fluids->material->thermal_conductivity.value));
    wm_text_print(code, "#define CONDUCTIVITY_OF(fields, p) %s\n",
                  mixes_materials(description) ? "(fields)->thermal_conductivity" : "(p)->CONDUCTIVITY");
    wm_text_print(code, "#define SET_BUOYANT_GRAVITY");
    for (int axis = 0; heat->has_own_gravity && axis < sph->lattice.dimensions; axis++)
        WM_TRY(wm_sph_print_assignment(sph, "gravity", axis, heat->gravity[axis]));
    wm_text_print(code, "%s\n#define SET_HEATING",
                  heat->has_own_gravity ? "" : " gravity_at(a->halo.position, around, gravity);");
    if (heat->heating)
        WM_TRY(wm_sph_print_assignment(sph, "a->halo.heating", -1, heat->heating));
    wm_text_print(code, "\n");
    return write_walls(sph);
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_heat_case *heat = sph->description->sph->heat;
    const wm_material *material = sph->description->sph->fluids[site->source].material;
    const double *listed = NULL;
    WM_TRY(wm_sph_listed_value(site, "temperature", 1, &listed));
    const double rise = listed ? *listed - heat->reference_temperature
                               : wm_expression_value(heat->rises[site->source], site->position, 0);
    const double settled = sph->description->precision == WM_F32 ? (float)rise : rise;
    const wm_sph_value values[] = {{"temperature", heat->reference_temperature + rise},
                                   {"temperature_rise", rise},
                                   {"settled_rise", settled},
                                   {"temperature_change", rise - settled},
                                   {"heat_capacity", material->density.value * material->specific_heat.value},
                                   {"thermal_expansion", material->thermal_expansion},
                                   {"thermal_conductivity", material->thermal_conductivity.value}};
    const size_t count = WM_COUNT(values) - !mixes_materials(sph->description->sph);
    for (size_t index = 0; index < count; index++)
        WM_TRY(wm_sph_fill_finite(sph, site, batch,
                                  wm_sph_find_property(&sph->sets[WM_FLUID], values[index].key),
                                  &values[index].value, heat->where));
    return WM_OK;
}

static void read_heat(const wm_sph *sph, const wm_sph_reading *reading, const wm_exact_sum *sums,
                      double *values) {
    const double first = wm_exact_sum_value(sums);
    if (reading->probe->kind == WM_PROBE_HEAT_FLOW) {
        *values = sph->lattice.volume * first;
        return;
    }
    values[1] = first > 0 ? wm_exact_sum_value(&sums[1]) / first : (double)NAN;
    values[0] = values[1] + sph->description->sph->heat->reference_temperature;
    values[2] = sph->lattice.volume * wm_exact_sum_value(&sums[1]);
}

static wm_status plan_probe(wm_sph *sph, wm_sph_reading *reading) {
    const bool is_plane = sph->lattice.dimensions == 2;
    if (reading->probe->kind == WM_PROBE_HEAT) {
        wm_sph_add_column(reading, "mean_temperature", -1, "K");
        wm_sph_add_column(reading, "mean_rise", -1, "K");
        wm_sph_add_column(reading, "heat_content", -1, is_plane ? "J/m" : "J");
        reading->kernel = "sum_heat";
    } else if (reading->probe->kind == WM_PROBE_HEAT_FLOW) {
        wm_sph_add_column(reading, "heat_flow", -1, is_plane ? "W/m" : "W");
        reading->kernel = has_heated_walls(sph->description) ? "sum_heat_flow" : NULL;
        reading->set = WM_WALL;
        reading->argument = WM_UNSIGNED("solid", reading->probe->body);
    } else {
        return WM_OK;
    }
    reading->slot_count = 2;
    reading->file = "sph/physics/heat/probes.cl";
    reading->read = read_heat;
    return WM_OK;
}

const wm_sph_feature wm_sph_heat_feature = {
    .is_used = is_used, .declare = declare, .plan = plan, .plan_probe = plan_probe, .fill = fill};
