#include "io/case/sph/sph.h"

#include "io/case/calcs/calcs.h"
#include "io/case/geometry/shape.h"
#include "io/case/materials/materials.h"
#include "io/case/sph/bodies.h"
#include "io/case/sph/fluid_start.h"

enum { SPACE_AND_TIME = WM_USES_SPACE | WM_USES_TIME };

// These follow the keys of the method.
static const wm_key sph_keys[] = {
    {"background_pressure", "a constant added to the equation of state; 0", WM_OPTIONAL},
    {"sound_speed", "the artificial speed of sound; chosen from the case", WM_OPTIONAL},
    {"neighbour_lists", "false saves memory and costs time; true, where they fit", WM_OPTIONAL},
    {"cfl", "the Courant number of the time step; 0.8 if that is staggered, else 0.2", WM_OPTIONAL},
    {"integrator",
     "the name of a scheme, or a Butcher tableau {a, b}; staggered, or symplectic with a summed density or a "
     "gas",
     WM_OPTIONAL},
    {"gravity", "the acceleration of the fluid, of x, y, z and t; 0", WM_OPTIONAL},
    {"boundaries", "one word, or per axis one word or [low, high]; wall", WM_OPTIONAL},
    {"fluids",
     "named regions of fluid; needed unless there is an inlet, an opening, a solid, a joint or a line with "
     "mass",
     WM_OPTIONAL},
    {"solids", "named elastic solids", WM_OPTIONAL},
    {"bodies", "named rigid bodies", WM_OPTIONAL},
    {"joints", "named joints between bodies, or to the ground", WM_OPTIONAL},
    {"openings", "named inlets and outlets within the domain", WM_OPTIONAL},
    {"damping_zones", "named boxes in which waves die away", WM_OPTIONAL},
    {"heat", "gives liquids a temperature", WM_OPTIONAL},
    WM_CALC_KEYS,
    {"domain", "in a coupled case, the liquid's own box; the case's", WM_OPTIONAL},
    {0}};

static const wm_key fluid_keys[] = {
    {"material", "the name of a material with a density", WM_OPTIONAL},
    {"density", "a gas's density at the start, of x, y and z; the material's", WM_OPTIONAL},
    {"velocity", "the velocity at the start, of x, y and z; 0", WM_OPTIONAL},
    {"pressure", "the pressure at the start, of x, y and z; hydrostatic", WM_OPTIONAL},
    WM_POUR_KEY,
    WM_PARTICLES_KEY,
    {0}};

wm_status wm_read_liquid(wm_reader *reader, const wm_node *node, const wm_material **material) {
    WM_TRY(wm_read_material(reader, node, material));
    if (!(*material)->density.given)
        return wm_refuse_at(node->where, "the material '%s' has no 'density', which a fluid needs",
                            (*material)->name);
    return WM_OK;
}

static wm_status read_substance(wm_reader *reader, const wm_node *node, bool is_gas, wm_sph_fluid *fluid) {
    static const wm_material plain_gas = {.name = "gas"};
    const wm_node *material = wm_node_find(node, "material"), *density = wm_node_find(node, "density");
    if (density && !is_gas)
        return wm_refuse_at(
            density->key_where,
            "a liquid takes its density from its 'material'; only 'scheme: gas' takes one here");
    if (!material && !density)
        return wm_refuse_at(node->key_where, "'%s' needs the key 'material'%s", node->key,
                            is_gas ? " or 'density'" : "");
    if (is_gas && !wm_node_find(node, "pressure"))
        return wm_refuse_at(node->key_where, "'%s' needs the key 'pressure', which in a gas is absolute",
                            node->key);
    fluid->material = &plain_gas;
    WM_TRY(density ? wm_read_material(reader, material, &fluid->material)
                   : wm_read_liquid(reader, material, &fluid->material));
    return wm_read_expression(reader, density, WM_DENSITY, WM_USES_SPACE, &fluid->density);
}

static wm_status read_fluid(wm_reader *reader, const wm_node *node, bool is_gas, wm_sph_fluid *fluid) {
    *fluid = (wm_sph_fluid){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, fluid_keys, wm_shape_keys()));
    WM_TRY(read_substance(reader, node, is_gas, fluid));
    WM_TRY(wm_read_fluid_start(reader, node, &fluid->shape));
    WM_TRY(wm_read_expressions(reader, wm_node_find(node, "velocity"), WM_VELOCITY, WM_USES_SPACE,
                               fluid->velocity));
    return wm_read_expression(reader, wm_node_find(node, "pressure"), WM_PRESSURE, WM_USES_SPACE,
                              &fluid->pressure);
}

static wm_status read_fluids_and_sides(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    const wm_node *node = wm_node_find(section, "fluids"), *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &sph->fluid_count));
    wm_sph_fluid *fluids = NULL;
    WM_TAKE(reader->arena, fluids, sph->fluid_count + 6 + WM_MOST_OPENINGS);
    sph->fluids = fluids;
    for (size_t index = 0; index < sph->fluid_count; index++)
        WM_TRY(read_fluid(reader, &entries[index], sph->scheme == WM_SCHEME_GAS, &fluids[index]));
    WM_TRY(wm_read_sph_sides(reader, wm_node_find(section, "boundaries"), sph, fluids));
    WM_TRY(wm_read_sph_openings(reader, wm_node_find(section, "openings"), sph, fluids));
    // Its density only sets the scale of the loads.
    static const wm_material no_fluid = {.name = "none", .density = {.value = 1000}};
    if (sph->fluid_count == 0)
        fluids->material = &no_fluid;
    return WM_OK;
}

static wm_status require_matter(const wm_node *section, const wm_sph_case *sph) {
    const wm_node *node = wm_node_find(section, "fluids");
    if (sph->fluid_count > 0 || sph->elastic_count > 0 || wm_sph_has_rigging(sph))
        return WM_OK;
    return node ? wm_refuse_at(node->key_where, "'fluids' needs at least one fluid")
                : wm_refuse_at(sph->where, "'sph' needs the key 'fluids', or an inlet");
}

static wm_status read_sph(wm_reader *reader, const wm_node *section, const wm_node *probe_nodes,
                          size_t probe_count) {
    wm_sph_case *sph = NULL;
    WM_TAKE(reader->arena, sph, 1);
    *sph = (wm_sph_case){.where = section->key_where,
                         .smoothing_ratio.value = 1.5,
                         .integrator.where = section->key_where,
                         .probe_count = probe_count};
    reader->description->sph = sph;
    WM_TRY(wm_read_sph_method(reader, section, sph_keys, sph));
    WM_TRY(wm_read_expressions(reader, wm_node_find(section, "gravity"), WM_ACCELERATION, SPACE_AND_TIME,
                               sph->gravity));
    WM_TRY(read_fluids_and_sides(reader, section, sph));
    WM_TRY(wm_read_sph_liquids(sph));

    const wm_node *body_nodes = NULL;
    WM_TRY(wm_read_sph_bodies(reader, section, sph, &body_nodes));
    WM_TRY(wm_add_sph_casings(reader, sph, &body_nodes));
    WM_TRY(wm_read_sph_solids(reader, section, sph, &body_nodes));
    WM_TRY(require_matter(section, sph));
    WM_TRY(wm_read_sph_calcs(reader, section, sph));

    wm_sph_probe *probes = NULL;
    WM_TAKE(reader->arena, probes, probe_count);
    sph->probes = probes;
    for (size_t index = 0; index < probe_count; index++) {
        WM_TRY(wm_read_sph_probe(reader, &probe_nodes[index], sph, body_nodes, &probes[index]));
        WM_TRY(wm_read_solid_probe(reader, &probe_nodes[index], &probes[index]));
    }
    // Last, since a fine pour takes long and a mistake elsewhere should not wait for it.
    return wm_read_particles_and_pours(reader, section);
}

const wm_model_reader wm_sph_reader = {"sph", read_sph};
