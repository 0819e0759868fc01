#include "io/case/read_sph.h"

enum { SPACE_AND_TIME = WM_USES_SPACE | WM_USES_TIME };

static const wm_key sph_keys[] = {
    {"spacing", "the distance between particles at the start", WM_REQUIRED},
    {"kernel", "the smoothing kernel; wendland_c2", WM_OPTIONAL},
    {"smoothing_ratio", "the smoothing length over the spacing, from 0.8 to 3; 1.5", WM_OPTIONAL},
    {"density", "continuity or summation; continuity", WM_OPTIONAL},
    {"density_diffusion", "the coefficient of density diffusion; 0.1", WM_OPTIONAL},
    {"artificial_viscosity", "the coefficient of artificial viscosity; 0.01", WM_OPTIONAL},
    {"shifting", "the strength of particle shifting, where true is 1; 0", WM_OPTIONAL},
    {"background_pressure", "a constant added to the equation of state; 0", WM_OPTIONAL},
    {"sound_speed", "the artificial speed of sound; chosen from the case", WM_OPTIONAL},
    {"cfl", "the Courant number of the time step; 0.2", WM_OPTIONAL},
    {"integrator", "the name of a scheme, or a Butcher tableau {a, b}; symplectic", WM_OPTIONAL},
    {"gravity", "the acceleration of the fluid, of x, y, z and t; 0", WM_OPTIONAL},
    {"boundaries", "one word, or per axis one word or [low, high]; wall", WM_OPTIONAL},
    {"fluids", "named regions of fluid", WM_REQUIRED},
    {"bodies", "named solid bodies", WM_OPTIONAL},
    {0}};

static const wm_key fluid_keys[] = {
    {"material", "the name of a material with a density", WM_REQUIRED},
    {"velocity", "the velocity at the start, of x, y and z; 0", WM_OPTIONAL},
    {"pressure", "the pressure at the start, of x, y and z; hydrostatic", WM_OPTIONAL},
    {0}};

static const wm_key body_keys[] = {
    {"surface", "wall or no_slip; wall", WM_OPTIONAL},
    {"surface_velocity", "the velocity at which a no-slip surface slides, of x, y, z and t", WM_OPTIONAL},
    {"free", "a body that floats; not supported yet", WM_OPTIONAL},
    {0}};

// In the order of wm_sph_kernel.
static const wm_key kernels[] = {{"wendland_c2", "Wendland's C2 function", WM_OPTIONAL},
                                 {"wendland_c4", "Wendland's C4 function", WM_OPTIONAL},
                                 {"cubic_spline", "the cubic B-spline", WM_OPTIONAL},
                                 {"quintic_spline", "the quintic B-spline", WM_OPTIONAL},
                                 {0}};

static const wm_key density_methods[] = {{"continuity", "integrate the continuity equation", WM_OPTIONAL},
                                         {"summation", "sum the kernel over the neighbours", WM_OPTIONAL},
                                         {0}};

// In the order of wm_sph_side_kind.
static const wm_key side_kinds[] = {{"wall", "a free-slip wall", WM_OPTIONAL},
                                    {"no_slip", "a wall that the fluid sticks to", WM_OPTIONAL},
                                    {"periodic", "joined to the opposite side", WM_OPTIONAL},
                                    {"open", "particles that cross it are removed", WM_OPTIONAL},
                                    {0}};

static const wm_key surfaces[] = {
    {"wall", "free slip", WM_OPTIONAL}, {"no_slip", "the fluid sticks to it", WM_OPTIONAL}, {0}};

static const wm_key sliding_side_keys[] = {{"no_slip", "{velocity: [...]} for a sliding wall", WM_REQUIRED},
                                           {0}};

static const wm_key sliding_keys[] = {{"velocity", "in the plane of the wall, of x, y, z and t", WM_OPTIONAL},
                                      {0}};

static wm_status read_side(wm_reader *reader, const wm_node *node, int axis, wm_sph_side *side) {
    side->where = node->where;
    if (node->kind != WM_NODE_MAP) {
        int kind = 0;
        WM_TRY(wm_read_word(node, side_kinds, &kind));
        side->kind = (wm_sph_side_kind)kind;
        return WM_OK;
    }
    side->kind = WM_SIDE_NO_SLIP;
    WM_TRY(wm_read_keys(node, sliding_side_keys, NULL));
    const wm_node *wall = wm_node_find(node, "no_slip"), *velocity = wm_node_find(wall, "velocity");
    WM_TRY(wm_read_keys(wall, sliding_keys, NULL));
    WM_TRY(wm_read_expressions(reader, velocity, WM_VELOCITY, SPACE_AND_TIME, side->velocity));
    const wm_expression *normal = side->velocity[axis];
    if (velocity && (wm_expression_variables(normal) || wm_expression_value(normal, NULL, 0) != 0))
        return wm_refuse_at(velocity->children[axis].where,
                            "a wall slides in its own plane, so its velocity along %c must be 0",
                            "xyz"[axis]);
    return WM_OK;
}

static wm_status read_sides(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    const wm_node *sides[3][2] = {{NULL}};
    WM_TRY(wm_read_sides(reader, wm_node_find(section, "boundaries"), sides));
    for (int axis = 0; axis < 3; axis++) {
        for (int end = 0; end < 2; end++) {
            sph->sides[axis][end].where = sph->where;
            if (sides[axis][end])
                WM_TRY(read_side(reader, sides[axis][end], axis, &sph->sides[axis][end]));
        }
    }
    return WM_OK;
}

static wm_status read_fluid(wm_reader *reader, const wm_node *node, wm_sph_fluid *fluid) {
    *fluid = (wm_sph_fluid){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, fluid_keys, wm_shape_keys));
    const wm_node *material = wm_node_find(node, "material");
    WM_TRY(wm_read_material(reader, material, &fluid->material));
    if (!fluid->material->density.given)
        return wm_refuse_at(material->where, "the material '%s' has no 'density', which a fluid needs",
                            fluid->material->name);
    WM_TRY(wm_read_shape(reader, node, &fluid->shape));
    WM_TRY(wm_read_expressions(reader, wm_node_find(node, "velocity"), WM_VELOCITY, WM_USES_SPACE,
                               fluid->velocity));
    return wm_read_expression(reader, wm_node_find(node, "pressure"), WM_PRESSURE, WM_USES_SPACE,
                              &fluid->pressure);
}

static wm_status read_fluids(wm_reader *reader, const wm_node *node, wm_sph_case *sph) {
    const wm_node *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &sph->fluid_count));
    if (sph->fluid_count == 0)
        return wm_refuse_at(node->key_where, "'fluids' needs at least one fluid");
    wm_sph_fluid *fluids = NULL;
    WM_TAKE(reader->arena, fluids, sph->fluid_count);
    sph->fluids = fluids;
    for (size_t index = 0; index < sph->fluid_count; index++)
        WM_TRY(read_fluid(reader, &entries[index], &fluids[index]));
    return WM_OK;
}

static wm_status read_body(wm_reader *reader, const wm_node *node, wm_sph_body *body) {
    *body = (wm_sph_body){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, body_keys, wm_shape_keys));
    const wm_node *floating = wm_node_find(node, "free"), *velocity = wm_node_find(node, "surface_velocity");
    if (floating)
        return wm_refuse_at(floating->key_where,
                            "'free' bodies are not supported yet; without it the body is fixed");
    WM_TRY(wm_read_shape(reader, node, &body->shape));
    int no_slip = velocity != NULL;
    WM_TRY(wm_read_word(wm_node_find(node, "surface"), surfaces, &no_slip));
    body->no_slip = no_slip;
    if (velocity && !no_slip)
        return wm_refuse_at(velocity->key_where, "'surface_velocity' needs 'surface: no_slip'");
    return wm_read_expressions(reader, velocity, WM_VELOCITY, SPACE_AND_TIME, body->surface_velocity);
}

static wm_status read_shifting(wm_reader *reader, const wm_node *node, double *strength) {
    bool on = false;
    if (wm_read_flag(node, &on) != WM_OK)
        return wm_read_number(reader, node, WM_PURE_NUMBER, WM_FROM_TO(0, 10), strength);
    *strength = on;
    return WM_OK;
}

static wm_status read_method(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    int kernel = 0, summation = 0;
    WM_TRY(wm_read_word(wm_node_find(section, "kernel"), kernels, &kernel));
    WM_TRY(wm_read_word(wm_node_find(section, "density"), density_methods, &summation));
    sph->kernel = (wm_sph_kernel)kernel;
    sph->summation_density = summation;
    WM_TRY(wm_read_setting(reader, section, "spacing", WM_LENGTH, WM_POSITIVE, &sph->spacing));
    WM_TRY(wm_read_setting(reader, section, "smoothing_ratio", WM_PURE_NUMBER, WM_FROM_TO(0.8, 3),
                           &sph->smoothing_ratio));
    WM_TRY(wm_read_setting(reader, section, "density_diffusion", WM_PURE_NUMBER, WM_FROM_TO(0, 1),
                           &sph->density_diffusion));
    WM_TRY(wm_read_setting(reader, section, "sound_speed", WM_VELOCITY, WM_POSITIVE, &sph->sound_speed));
    WM_TRY(wm_read_setting(reader, section, "cfl", WM_PURE_NUMBER, WM_POSITIVE, &sph->cfl));
    WM_TRY(wm_read_number(reader, wm_node_find(section, "artificial_viscosity"), WM_PURE_NUMBER,
                          WM_AT_LEAST(0), &sph->artificial_viscosity));
    WM_TRY(wm_read_number(reader, wm_node_find(section, "background_pressure"), WM_PRESSURE, WM_AT_LEAST(0),
                          &sph->background_pressure));
    WM_TRY(read_shifting(reader, wm_node_find(section, "shifting"), &sph->shifting));
    return wm_read_integrator(reader, wm_node_find(section, "integrator"), &sph->integrator);
}

static wm_status read_sph(wm_reader *reader, const wm_node *section, const wm_node *probe_nodes,
                          size_t probe_count) {
    wm_sph_case *sph = NULL;
    WM_TAKE(reader->arena, sph, 1);
    *sph = (wm_sph_case){.where = section->key_where,
                         .smoothing_ratio.value = 1.5,
                         .density_diffusion.value = 0.1,
                         .artificial_viscosity = 0.01,
                         .cfl.value = 0.2,
                         .integrator = {.name = "symplectic", .where = section->key_where},
                         .probe_count = probe_count};
    reader->description->sph = sph;
    WM_TRY(wm_read_keys(section, sph_keys, NULL));
    WM_TRY(read_method(reader, section, sph));
    WM_TRY(wm_read_expressions(reader, wm_node_find(section, "gravity"), WM_ACCELERATION, SPACE_AND_TIME,
                               sph->gravity));
    WM_TRY(read_sides(reader, section, sph));
    WM_TRY(read_fluids(reader, wm_node_find(section, "fluids"), sph));

    const wm_node *body_nodes = NULL;
    WM_TRY(wm_read_named(reader, wm_node_find(section, "bodies"), &body_nodes, &sph->body_count));
    wm_sph_body *bodies = NULL;
    WM_TAKE(reader->arena, bodies, sph->body_count);
    sph->bodies = bodies;
    for (size_t index = 0; index < sph->body_count; index++)
        WM_TRY(read_body(reader, &body_nodes[index], &bodies[index]));

    wm_sph_probe *probes = NULL;
    WM_TAKE(reader->arena, probes, probe_count);
    sph->probes = probes;
    for (size_t index = 0; index < probe_count; index++)
        WM_TRY(wm_read_sph_probe(reader, &probe_nodes[index], sph, body_nodes, &probes[index]));
    return WM_OK;
}

const wm_model_reader wm_sph_reader = {"sph", read_sph};
