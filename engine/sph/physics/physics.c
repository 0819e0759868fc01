#include "engine/sph/physics/physics.h"

#include "engine/sph/particles/properties.h"
#include "engine/sph/physics/bodies/bodies.h"
#include "engine/sph/physics/user/additions.h"
#include "engine/sph/setup/sites.h"

#include <string.h>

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

static const wm_calc eddy_viscosity = {
    .name = "eddy_viscosity",
    .kind = WM_PAIRWISE,
    .reads = "position velocity material_viscosity",
    .neighbour_reads = {"position velocity density", "position velocity surface"},
    .integrating = true,
    .leaves = "viscosity"};
static const wm_calc transport_velocity = {
    .name = "transport_velocity",
    .kind = WM_PAIRWISE,
    .reads = "position velocity density",
    .neighbour_reads = {"position pressure velocity density", "position"},
    .writes = "position velocity",
    .integrating = true};
static const wm_calc open_sides = {
    .name = "open_sides", .reads = "position", .writes = "position velocity density"};
static const wm_calc buffer_lag = {.name = "buffer_lag",
                                   .kind = WM_PAIRWISE,
                                   .reads = "position pressure velocity",
                                   .neighbour_reads = {"position pressure velocity density"},
                                   .integrating = true,
                                   .leaves = "lag"};
static const wm_calc buffer_rates = {
    .name = "buffer_rates", .reads = "position velocity", .writes = "velocity", .integrating = true};
static const wm_calc gas_guess = {
    .name = "gas_guess", .reads = "smoothing_length", .writes = "smoothing_guess"};
static const wm_calc gas_density = {.name = "gas_density",
                                    .kind = WM_PAIRWISE,
                                    .reads = "position smoothing_guess rest_density thermal_energy",
                                    .neighbour_reads = {"position", "position"},
                                    .writes = "smoothing_length density pressure sound_speed push"};
#define GAS_STATE                                                                                            \
    "position velocity density rest_density thermal_energy smoothing_length sound_speed push limiter"
static const wm_calc gas_dynamics = {.name = "gas_dynamics",
                                     .kind = WM_PAIRWISE,
                                     .reads = GAS_STATE,
                                     .neighbour_reads = {GAS_STATE, "position"},
                                     .writes = "position velocity thermal_energy smoothing_length",
                                     .integrating = true,
                                     .leaves = "limiter signal_speed"};
static const wm_calc gas_load = {.name = "gas_load",
                                 .kind = WM_PAIRWISE,
                                 .set = WM_WALL,
                                 .reads = "position",
                                 .neighbour_reads = {"position smoothing_length push"},
                                 .writes = "load"};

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

typedef struct calc_choice {
    const wm_calc *calc;
    bool wanted;
} calc_choice;

static wm_status add_chosen(wm_sph_physics *physics, const calc_choice *choices, size_t count) {
    for (size_t index = 0; index < count; index++)
        if (choices[index].wanted)
            WM_TRY(wm_sph_add_calc(physics, choices[index].calc));
    return WM_OK;
}

static wm_status choose_liquid_calcs(const wm_sph_case *sph, wm_sph_physics *physics) {
    const bool has_walls = physics->has_walls, edac = sph->scheme == WM_SCHEME_EDAC,
               integrates = edac || !sph->summation_density;
    wm_calc compression = continuity, diffusion = density_diffusion;
    if (edac)
        compression.writes = diffusion.writes = "pressure";
    const calc_choice choices[] = {
        {&stop_at_sides, has_walls},
        {&open_sides, wm_sph_has_buffers(sph)},
        {&density_sum, sph->summation_density},
        {&tait_pressure, !edac},
        {&wall_state, has_walls},
        {&compression, integrates},
        {&diffusion, integrates && sph->density_diffusion.value > 0},
        {&momentum, true},
        {&laminar_viscosity, physics->extras.viscosity || sph->fluids[0].material->kinematic_viscosity > 0},
        {&eddy_viscosity, sph->turbulence > 0},
        {&body_barrier, sph->body_count > 0},
        {&shifting, sph->shifting > 0},
        {&transport_velocity, edac || sph->scheme == WM_SCHEME_TRANSPORT_VELOCITY},
        {&buffer_lag, wm_sph_has_buffers(sph)},
        {&gravity, true},
    };
    return add_chosen(physics, choices, WM_COUNT(choices));
}

static wm_status choose_gas_calcs(wm_sph_physics *physics) {
    const calc_choice choices[] = {{&stop_at_sides, physics->has_walls},
                                   {&gas_guess, true},
                                   {&gas_density, true},
                                   {&gas_dynamics, true},
                                   {&gravity, true}};
    return add_chosen(physics, choices, WM_COUNT(choices));
}

wm_status wm_sph_physics_plan(const wm_case *description, bool has_walls, wm_arena *arena,
                              wm_sph_physics *physics) {
    physics->has_walls = has_walls;
    for (size_t solid = 0; solid < wm_sph_solid_count(description); solid++)
        physics->has_no_slip |= wm_sph_solid_at(description->sph, solid).no_slip;
    const wm_sph_case *sph = description->sph;
    const bool is_gas = sph->scheme == WM_SCHEME_GAS;
    WM_TRY(wm_sph_declare_properties(description, physics));
    WM_TRY(is_gas ? choose_gas_calcs(physics) : choose_liquid_calcs(sph, physics));
    WM_TRY(wm_sph_bodies_declare(description, physics));
    WM_TRY(wm_sph_additions_plan(description, arena, physics));
    // Last, since it overrules all other rates.
    if (wm_sph_has_buffers(sph))
        WM_TRY(wm_sph_add_calc(physics, &buffer_rates));
    for (int set = 0; set < WM_SPH_SETS; set++)
        physics->layouts[set] = wm_sph_lay_out(&physics->tables[set]);
    WM_TRY(wm_schedule_build(physics->tables, WM_SPH_SETS, physics->calcs, physics->calc_count,
                             &physics->schedule));
    return wm_schedule_build(physics->tables, WM_SPH_SETS, is_gas ? &gas_load : &wall_load, 1,
                             &physics->loads);
}
