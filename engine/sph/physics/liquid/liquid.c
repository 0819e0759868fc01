// Weakly compressible liquids, with Tait's equation of state or EDAC, and the walls that hold them.
#include "engine/sph/physics/liquid/liquid.h"

#include "engine/geometry/space/vector.h"
#include "engine/sph/lattice/smoothing.h"
#include "engine/util/log.h"

#include <math.h>

static const wm_sph_key keys[] = {{"acoustic_damping",
                                   "the strength of the acoustic damper, from 0 to 1; 0.7", .fallback = 0.7,
                                   .high = 1, .schemes = 1 << WM_SCHEME_WEAKLY_COMPRESSIBLE},
                                  {0}};

// Of a spacing, at the speed of a fall through it.
static const double highest_resolved_reynolds = 200;

// What WALL_PRESSURE reads of a wall.
#define WALL_PRESSURE "position pressure light_pressure? mirroring? wall_airing? felt_gravity?"

static const wm_calc density_sum = {.name = "density_sum",
                                    .reads = "position rest_density?",
                                    .neighbour_reads = {"position", "position"},
                                    .writes = "density"};
static const wm_calc tait_pressure = {
    .name = "tait_pressure", .reads = "density rest_density?", .writes = "pressure"};
static const wm_calc wall_state = {
    .name = "wall_state",
    .set = WM_WALL,
    .reads = "position solid facet_area? wall_depth? motion? acceleration? wall_spin?",
    .neighbour_reads =
        {"position pressure velocity density rest_density? damping_pressure? surface_exposure? "
         "air_pressure? viscosity? material_viscosity?"},
    .writes = "pressure velocity? light_pressure? fluid_sum? friction_speed? friction_depth? mirroring? "
              "wall_airing? felt_gravity?",
    .group = WM_SPH_KICK};
static const wm_calc wall_load = {
    .name = "wall_load",
    .set = WM_WALL,
    .reads = WALL_PRESSURE " velocity? surface ghost_cell? facet_area fluid_sum "
                           "pocket_pressure? seeping_pressure? bears_datum?",
    .neighbour_reads = {"position pressure velocity density rest_density? viscosity? damping_pressure? "
                        "kernel_correction? surface_exposure? air_pressure? fitted_gradient? "
                        "corrected_stress? hourglass_force? stress_on_wall? line_load?"},
    .writes = "load load_couple?"};
enum { SHOWN_TO_FLUID = WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL };
static const wm_sph_property mirror[] = {{"mirroring", "1", SHOWN_TO_FLUID},
                                         {"wall_airing", "1", SHOWN_TO_FLUID},
                                         {"felt_gravity", "m/s^2", SHOWN_TO_FLUID | WM_SPH_VECTOR}};
static const wm_calc continuity = {
    .name = "continuity",
    .reads = "position velocity density rest_density?",
    .neighbour_reads = {"position velocity density rest_density?", "position motion?"},
    .integrating = true,
    .group = WM_SPH_DRIFT};
#define DIFFUSING "position pressure density rest_density? fluidity? phase?"
static const wm_calc density_diffusion = {.name = "density_diffusion",
                                          .reads = DIFFUSING,
                                          .neighbour_reads = {DIFFUSING},
                                          .integrating = true,
                                          .group = WM_SPH_DRIFT};
static const wm_calc momentum = {
    .name = "momentum",
    .reads = "position pressure density rest_density?",
    .neighbour_reads = {"position pressure density rest_density?", WALL_PRESSURE},
    .writes = "position velocity",
    .integrating = true};
static const wm_calc artificial_viscosity = {
    .name = "artificial_viscosity",
    .reads = "position velocity density rest_density?",
    .neighbour_reads = {"position velocity density rest_density?", "position velocity? surface"},
    .writes = "velocity",
    .integrating = true,
    .group = WM_SPH_KICK};
static const wm_calc laminar_viscosity = {
    .name = "laminar_viscosity",
    .reads = "position velocity density rest_density? viscosity? kernel_correction? fitted_gradient?",
    .neighbour_reads = {"position velocity density viscosity? kernel_correction? fitted_gradient?",
                        "position velocity? surface"},
    .writes = "velocity",
    .integrating = true,
    .group = WM_SPH_KICK};

// The corrected scheme. Its forces use the fit of the stage before, so they must finish before the next fit.
enum { FITTED = WM_SPH_HALO_STATE | WM_PROPERTY_INTERNAL | WM_SPH_SINCE_4 };
// What the forces read of a neighbour lies together, since a GPU pays for each load.
static const wm_sph_property fitted[] = {{"kernel_correction", "1", FITTED | WM_SPH_SYMMETRIC},
                                         {"velocity_roughness", "m^3/s^2", FITTED | WM_SPH_VECTOR},
                                         {"damping_pressure", "Pa", FITTED},
                                         {"surface_exposure", "1", FITTED},
                                         {"air_pressure", "Pa", FITTED},
                                         {"local_crowding", "1/m", WM_SPH_VECTOR | WM_PROPERTY_INTERNAL}};
#define PUSHING "position pressure damping_pressure kernel_correction density rest_density?"
static const wm_calc corrected_momentum = {.name = "corrected_momentum",
                                           .reads = PUSHING " surface_exposure air_pressure",
                                           .neighbour_reads = {PUSHING, WALL_PRESSURE},
                                           .writes = "position velocity",
                                           .integrating = true,
                                           .leaves = "local_crowding",
                                           .group = WM_SPH_KICK};
static const wm_calc residual_viscosity = {
    .name = "residual_viscosity",
    .reads = "position velocity_roughness density rest_density? phase? raggedness?",
    .neighbour_reads = {"position velocity_roughness density rest_density? phase? raggedness?"},
    .writes = "velocity",
    .integrating = true,
    .group = WM_SPH_KICK};
static const wm_calc local_fit = {
    .name = "local_fit",
    .reads = "position velocity density pressure air_pressure rest_density? phase? raggedness?",
    .neighbour_reads = {"position velocity density surface_exposure rest_density? phase? raggedness?",
                        "position motion?"},
    .writes = "position density",
    .integrating = true,
    .leaves = "damping_pressure surface_exposure kernel_correction velocity_roughness fitted_gradient?",
    .group = WM_SPH_DRIFT};

bool wm_sph_is_liquid(const wm_sph_case *description) {
    return description->scheme != WM_SCHEME_GAS;
}

bool wm_sph_is_liquid_with_bodies(const wm_sph_case *description) {
    return wm_sph_is_liquid(description) && description->body_count > 0;
}

wm_status wm_sph_vary_viscosity(wm_sph *sph) {
    if (wm_sph_find_property(&sph->sets[WM_FLUID], "viscosity") >= 0)
        return WM_OK;
    WM_TRY(wm_sph_add_property(sph, WM_FLUID, "viscosity", "Pa*s", WM_SPH_HALO_STATE));
    return sph->description->sph->fluids->material->kinematic_viscosity > 0
               ? WM_OK
               : wm_sph_add_calc(sph, &laminar_viscosity);
}

// The gradient in the stress matters only where viscosity does on the scale of the spacing, and costs memory.
static bool resolves_stress(const wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const double spacing = description->spacing.value;
    double gravity[3];
    wm_sph_central_gravity(sph->description, 0, gravity);
    return wm_sph_is_corrected(description) &&
           (wm_sph_setting(description, "turbulence") > 0 || wm_sph_has_pastes(description) ||
            wm_sph_highest_viscosity(description) >
                spacing * sqrt(sqrt(wm_dot(gravity, gravity)) * spacing) / highest_resolved_reynolds);
}

static wm_status declare_viscosity(wm_sph *sph) {
    const wm_sph_case *description = sph->description->sph;
    const wm_material *first = description->fluids->material;
    if (resolves_stress(sph))
        WM_TRY(wm_sph_add_property(sph, WM_FLUID, "fitted_gradient", "1/s", FITTED | WM_SPH_MATRIX));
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
    const bool edac = description->scheme == WM_SCHEME_EDAC, corrected = wm_sph_is_corrected(description),
               integrates = edac || !description->summation_density;
    wm_calc compression = continuity, diffusion = density_diffusion;
    compression.writes = diffusion.writes = edac ? "pressure" : "density";
    const wm_calc *const calcs[] = {description->summation_density ? &density_sum : NULL,
                                    edac ? NULL : &tait_pressure,
                                    sph->sets[WM_WALL].is_empty ? NULL : &wall_state,
                                    corrected ? &corrected_momentum : &momentum,
                                    corrected ? &residual_viscosity : NULL,
                                    description->artificial_viscosity > 0 ? &artificial_viscosity : NULL,
                                    integrates ? &compression : NULL,
                                    corrected ? &local_fit : NULL,
                                    integrates && description->density_diffusion.value > 0 ? &diffusion
                                                                                           : NULL};
    for (size_t index = 0; corrected && index < WM_COUNT(fitted); index++)
        WM_TRY(
            wm_sph_add_property(sph, WM_FLUID, fitted[index].name, fitted[index].unit, fitted[index].flags));
    // Continuity then finds all that it reads of a neighbour in the first 32 bytes of its row.
    if (corrected)
        wm_sph_swap_properties(&sph->sets[WM_FLUID], "density", "surface_exposure");
    if (wm_sph_find_property(&sph->sets[WM_FLUID], "rest_density") >= 0)
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "light_pressure", "Pa",
                                   WM_PROPERTY_HALO | WM_PROPERTY_INTERNAL));
    for (size_t index = 0; sph->fit->has_thin_walls && index < WM_COUNT(mirror); index++)
        WM_TRY(
            wm_sph_add_property(sph, WM_WALL, mirror[index].name, mirror[index].unit, mirror[index].flags));
    for (size_t index = 0; index < WM_COUNT(calcs); index++)
        WM_TRY(calcs[index] ? wm_sph_add_calc(sph, calcs[index]) : WM_OK);
    if (description->body_count > 0) {
        WM_TRY(wm_sph_add_property(sph, WM_WALL, "fluid_sum", "1", WM_PROPERTY_INTERNAL));
        WM_TRY(wm_sph_offer_loads(sph, &wall_load));
    }
    wm_text_print(&sph->common_code, "#define IS_EDAC %d\n", edac);
    WM_TRY(wm_source_append(&sph->common_code, "sph/physics/liquid/liquid.cl"));
    WM_TRY(wm_source_append(&sph->pass_code, "sph/physics/liquid/matrices.cl"));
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
    const double barrier_frequency = (wm_scheme_is_staggered(sph->context.scheme) ? 1 : 2) * c / h;
    // Artificial viscosity brings friction of its own.
    const bool has_wall_law = wm_sph_is_corrected(description) && artificial == 0;
    const wm_sph_value values[] = {
        {"bulk_modulus", density * c * c},
        {"pressure_datum", sph->survey.pressure_datum},
        {"pressure_offset", description->background_pressure - sph->survey.pressure_datum},
        {"stiff_length", wm_sph_stiff_length(description)},
        // Over what the outermost layer adds to the kernel's sum of the first particle that lacks nothing.
        {"per_exposure", fmax(5, 40 * pow(sph->lattice.support / (3 * k->spacing), 5))},
        {"acoustic_damping", wm_sph_setting(description, "acoustic_damping")},
        {"has_wall_law", has_wall_law},
        {"diffusion", diffusion},
        {"artificial_viscosity", artificial},
        {"dynamic_viscosity", dynamic},
        {"confinement", !is_free},
        {"barrier_stiffness", barrier_frequency * barrier_frequency * k->spacing / 2}};
    for (size_t index = 0; index < WM_COUNT(values); index++)
        WM_TRY(wm_sph_set_constant(sph, values[index].key, values[index].value));
    // Artificial viscosity and density diffusion limit the step as a viscosity does.
    sph->viscosity = (dynamic + artificial / 8) / density;
    sph->diffusivity = diffusion * c * c / 2;
    k->fastest_sound = c;
    for (size_t index = 0; index < description->fluid_count; index++)
        k->fastest_sound =
            fmax(k->fastest_sound, c * sqrt(density / description->fluids[index].material->density.value));
    return wm_sph_set_constant(sph, "highest_speed", k->fastest_sound * wm_sph_sound_reserve(sph));
}

static wm_status fill(const wm_sph *sph, const wm_sph_site *site, wm_sph_batch *batch) {
    const wm_sph_fluid *fluid = &sph->description->sph->fluids[site->source];
    const double modulus =
        sph->constants.rest_density * sph->constants.sound_speed * sph->constants.sound_speed;
    const double datum = sph->survey.pressure_datum,
                 excess = site->pressure - (site->is_pressure_given ? datum : 0);
    const double seventh_power = 1 + 7 * excess / modulus;
    const bool has_density = site->density > 0;
    if (!has_density && seventh_power <= 0)
        return wm_refuse_at(fluid->where,
                            "no density gives the initial pressure of %g Pa; raise 'sound_speed'",
                            site->pressure);
    wm_sph_fill(batch, "pressure",
                datum +
                    (has_density ? modulus * (pow(site->density / site->rest_density, 7) - 1) / 7 : excess));
    wm_sph_fill(batch, "density",
                has_density ? site->density : site->rest_density * pow(seventh_power, 1.0 / 7));
    wm_sph_fill(batch, "viscosity", site->rest_density * fluid->material->kinematic_viscosity);
    return WM_OK;
}

const wm_sph_feature wm_sph_liquid_feature = {.keys = keys,
                                              .is_used = wm_sph_is_liquid,
                                              .declare = declare,
                                              .survey = survey,
                                              .set_constants = set_constants,
                                              .fill = fill};

static const wm_calc barrier[] = {{.name = "body_barrier",
                                   .reads = "position",
                                   .neighbour_reads = {NULL, "position surface facet_area"},
                                   .writes = "velocity",
                                   .integrating = true,
                                   .group = WM_SPH_KICK},
                                  {0}};

const wm_sph_feature wm_sph_barrier_feature = {.is_used = wm_sph_is_liquid_with_bodies, .calcs = barrier};
