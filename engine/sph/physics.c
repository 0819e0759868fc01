#include "engine/sph/physics.h"

#include "engine/sph/sites.h"

#include <string.h>

static wm_status declare_properties(const wm_case *description, int set, wm_property_table *table) {
    const int vector = description->dimensions;
    const wm_type real = description->precision, coordinate = real == WM_F64 ? WM_U64 : WM_U32;
    const unsigned state = WM_PROPERTY_STATE, halo = WM_PROPERTY_HALO;
    // What a wall shows the fluid is found anew from the fluid at every stage.
    const unsigned motion = set == WM_FLUID ? state | halo : halo;
    table->name = set == WM_FLUID ? "fluid" : "wall";
    WM_TRY(wm_property_add(table, (wm_property){"id", WM_U64, 1, "1", state}));
    WM_TRY(
        wm_property_add(table, (wm_property){"position", coordinate, vector, "fixed point", state | halo}));
    WM_TRY(wm_property_add(table, (wm_property){"pressure", real, 1, "Pa", motion}));
    WM_TRY(wm_property_add(table, (wm_property){"velocity", real, vector, "m/s", motion}));
    WM_TRY(wm_property_add(table, (wm_property){"anchor", coordinate, vector, "fixed point", state}));
    if (set == WM_FLUID)
        return wm_property_add(table, (wm_property){"density", real, 1, "kg/m^3", state | halo});
    WM_TRY(wm_property_add(table, (wm_property){"surface", WM_U32, 1, "1", state | halo}));
    WM_TRY(wm_property_add(table, (wm_property){"solid", WM_U32, 1, "1", state}));
    return wm_property_add(table, (wm_property){"load", real, vector, "m/s^2", 0});
}

// As OpenCL C lays out a struct with these members in this order.
static wm_sph_layout lay_out(const wm_property_table *table) {
    wm_sph_layout layout = {0};
    for (int index = 0; index < table->count; index++) {
        const wm_property *property = &table->properties[index];
        size_t *bytes = &layout.bytes[wm_sph_row_kind(property)];
        layout.offset[index] = wm_round_up(*bytes, wm_type_size(property->type));
        *bytes = layout.offset[index] + wm_property_bytes(property);
    }
    for (int kind = 0; kind < WM_ROW_KINDS; kind++)
        layout.bytes[kind] = wm_round_up(layout.bytes[kind], wm_sph_row_alignment(kind));
    return layout;
}

static const wm_calc stop_at_sides = {
    .name = "stop_at_sides", .reads = "position velocity", .writes = "position velocity"};
static const wm_calc density_sum = {.name = "density_sum",
                                    .kind = WM_PAIRWISE,
                                    .reads = "position",
                                    .neighbour_reads = {"position", "position"},
                                    .writes = "density"};
static const wm_calc tait_pressure = {.name = "tait_pressure", .reads = "density", .writes = "pressure"};
static const wm_calc wall_state = {.name = "wall_state",
                                   .kind = WM_PAIRWISE,
                                   .set = WM_WALL,
                                   .reads = "position solid",
                                   .neighbour_reads = {"position pressure velocity density"},
                                   .writes = "pressure velocity"};
static const wm_calc wall_load = {.name = "wall_load",
                                  .kind = WM_PAIRWISE,
                                  .set = WM_WALL,
                                  .reads = "position pressure velocity surface",
                                  .neighbour_reads = {"position pressure velocity density"},
                                  .writes = "load"};
static const wm_calc continuity = {.name = "continuity",
                                   .kind = WM_PAIRWISE,
                                   .reads = "position velocity density",
                                   .neighbour_reads = {"position velocity density", "position"},
                                   .writes = "density",
                                   .integrating = true};
static const wm_calc density_diffusion = {.name = "density_diffusion",
                                          .kind = WM_PAIRWISE,
                                          .reads = "position pressure density",
                                          .neighbour_reads = {"position pressure density"},
                                          .writes = "density",
                                          .integrating = true};
static const wm_calc momentum = {
    .name = "momentum",
    .kind = WM_PAIRWISE,
    .reads = "position pressure velocity density",
    .neighbour_reads = {"position pressure velocity density", "position pressure velocity surface"},
    .writes = "position velocity",
    .integrating = true};
static const wm_calc laminar_viscosity = {
    .name = "laminar_viscosity",
    .kind = WM_PAIRWISE,
    .reads = "position velocity density",
    .neighbour_reads = {"position velocity density", "position velocity surface"},
    .writes = "velocity",
    .integrating = true};
static const wm_calc body_barrier = {.name = "body_barrier",
                                     .kind = WM_PAIRWISE,
                                     .reads = "position",
                                     .neighbour_reads = {NULL, "position surface"},
                                     .writes = "velocity",
                                     .integrating = true};
static const wm_calc shifting = {.name = "shifting",
                                 .kind = WM_PAIRWISE,
                                 .reads = "position",
                                 .neighbour_reads = {"position density", "position"},
                                 .writes = "position",
                                 .integrating = true};
static const wm_calc gravity = {
    .name = "gravity", .reads = "position", .writes = "velocity", .integrating = true};

int wm_sph_find_property(const wm_sph_physics *physics, int set, const char *name) {
    return wm_property_find(&physics->tables[set], name, strlen(name));
}

wm_status wm_sph_add_calc(wm_sph_physics *physics, const wm_calc *calc) {
    if (physics->calc_count == WM_MAX_CALCS)
        return wm_refuse("a case may have at most %d calcs, the built-in ones included", WM_MAX_CALCS);
    wm_calc *added = &physics->calcs[physics->calc_count++];
    *added = *calc;
    if (!physics->has_walls)
        added->neighbour_reads[WM_WALL] = NULL;
    return WM_OK;
}

static wm_status choose_calcs(const wm_sph_case *sph, wm_sph_physics *physics) {
    const bool has_walls = physics->has_walls;
    const struct {
        const wm_calc *calc;
        bool wanted;
    } choices[] = {
        {&stop_at_sides, has_walls},
        {&density_sum, sph->summation_density},
        {&tait_pressure, true},
        {&wall_state, has_walls},
        {&continuity, !sph->summation_density},
        {&density_diffusion, !sph->summation_density && sph->density_diffusion.value > 0},
        {&momentum, true},
        {&laminar_viscosity, sph->fluids[0].material->kinematic_viscosity > 0},
        {&body_barrier, sph->body_count > 0},
        {&shifting, sph->shifting > 0},
        {&gravity, true},
    };
    for (size_t index = 0; index < WM_COUNT(choices); index++)
        if (choices[index].wanted)
            WM_TRY(wm_sph_add_calc(physics, choices[index].calc));
    return WM_OK;
}

wm_status wm_sph_physics_plan(const wm_case *description, bool has_walls, wm_sph_physics *physics) {
    physics->has_walls = has_walls;
    for (size_t solid = 0; solid < wm_sph_solid_count(description); solid++)
        physics->has_no_slip |= wm_sph_solid_at(description->sph, solid).no_slip;
    for (int set = 0; set < WM_SPH_SETS; set++)
        WM_TRY(declare_properties(description, set, &physics->tables[set]));
    WM_TRY(choose_calcs(description->sph, physics));
    for (int set = 0; set < WM_SPH_SETS; set++)
        physics->layouts[set] = lay_out(&physics->tables[set]);
    WM_TRY(wm_schedule_build(physics->tables, WM_SPH_SETS, physics->calcs, physics->calc_count,
                             &physics->schedule));
    return wm_schedule_build(physics->tables, WM_SPH_SETS, &wall_load, 1, &physics->loads);
}
