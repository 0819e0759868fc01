// The elastic solids of an `sph` section, and the probes that ride on them.
#include "io/case/geometry/shape.h"
#include "io/case/materials/materials.h"
#include "io/case/sph/bodies.h"
#include "io/case/yaml/copies.h"

static const wm_key solid_keys[] = {
    {"material", "the name of a material with a density, a Young's modulus and a Poisson's ratio",
     WM_REQUIRED},
    {"clamped", "the region that is held, as a shape, and perhaps the body that holds it; none", WM_OPTIONAL},
    {"velocity", "the velocity at the start, of x, y and z, beyond that of its body; 0", WM_OPTIONAL},
    {"surface", "wall or no_slip; wall", WM_OPTIONAL},
    {"damping", "the rate at which a clamped solid loses its velocity; 0", WM_OPTIONAL},
    {"friction", "the coefficient of friction in a contact; 0.3, or 0 if it is clamped", WM_OPTIONAL},
    {"spacing", "the size of its cells; the section's, or less in a thin curved part", WM_OPTIONAL},
    WM_REPEAT_KEY,
    {0}};

static wm_status read_elastic_material(wm_reader *reader, const wm_node *node, const wm_material **found) {
    WM_TRY(wm_read_material(reader, node, found));
    const wm_material *material = *found;
    const char *missing = !material->density.given          ? "density"
                          : !material->youngs_modulus.given ? "youngs_modulus"
                          : !material->poisson_ratio.given  ? "poisson_ratio"
                                                            : NULL;
    return missing ? wm_refuse_at(node->where, "the material '%s' has no '%s', which a solid needs",
                                  material->name, missing)
                   : WM_OK;
}

static wm_status read_clamp(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                            wm_elastic_solid *solid) {
    static const wm_key keys[] = {
        {"to", "the body that holds it, whose shape is the region by default; the ground", WM_OPTIONAL}, {0}};
    WM_TRY(wm_read_keys(node, keys, wm_shape_keys()));
    if (!node)
        return WM_OK;
    solid->is_clamped = true;
    solid->clamp_where = node->key_where;
    WM_TRY(wm_read_holder(wm_node_find(node, "to"), sph, &solid->carrier));
    if (solid->carrier != WM_NO_BODY && sph->bodies[solid->carrier].motion.wave_maker)
        return wm_refuse_at(node->key_where, "a wave maker cannot hold a solid; give '%s' a 'motion' instead",
                            sph->bodies[solid->carrier].name);
    if (solid->carrier == WM_NO_BODY || node->count > 1)
        return wm_read_shape(reader, node, &solid->clamp);
    solid->clamp = sph->bodies[solid->carrier].shape;
    return WM_OK;
}

static wm_status read_solid(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                            wm_sph_body *body) {
    wm_elastic_solid *solid = NULL;
    WM_TAKE(reader->arena, solid, 1);
    *solid = (wm_elastic_solid){.spacing = {.value = sph->spacing.value}, .carrier = WM_NO_BODY};
    *body = (wm_sph_body){.name = node->key, .where = node->key_where, .motion.elastic = solid};
    for (size_t index = 0; index < sph->body_count; index++)
        if (strcmp(sph->bodies[index].name, body->name) == 0)
            return wm_refuse_at(body->where, "'%s' is also the name of a body", body->name);
    WM_TRY(wm_read_keys(node, solid_keys, wm_shape_keys()));
    WM_TRY(read_elastic_material(reader, wm_node_find(node, "material"), &solid->material));
    WM_TRY(wm_read_shape(reader, node, &body->shape));
    WM_TRY(read_clamp(reader, wm_node_find(node, "clamped"), sph, solid));
    WM_TRY(wm_read_surface(wm_node_find(node, "surface"), &body->no_slip));
    WM_TRY(wm_read_setting(reader, node, "spacing", WM_LENGTH, WM_POSITIVE, &solid->spacing));
    const wm_node *damping = wm_node_find(node, "damping");
    WM_TRY(wm_read_number(reader, damping, WM_FREQUENCY, WM_AT_LEAST(0), &solid->damping));
    if (solid->damping > 0 &&
        (!solid->is_clamped || (solid->carrier != WM_NO_BODY && sph->bodies[solid->carrier].motion.free)))
        return wm_refuse_at(damping->key_where,
                            "'damping' would brake '%s' as a whole; it needs a solid that is clamped, and "
                            "not to a free body",
                            body->name);
    solid->friction = solid->is_clamped ? 0 : 0.3;
    WM_TRY(wm_read_number(reader, wm_node_find(node, "friction"), WM_PURE_NUMBER, WM_AT_LEAST(0),
                          &solid->friction));
    return wm_read_expressions(reader, wm_node_find(node, "velocity"), WM_VELOCITY, WM_USES_SPACE,
                               solid->velocity);
}

static wm_status check_method(const wm_node *section, const wm_sph_case *sph) {
    const wm_location where = wm_node_find(section, "solids")->key_where;
    if (!wm_sph_is_corrected(sph) || strcmp(sph->integrator.name, "staggered") != 0)
        return wm_refuse_at(where, "solids need the default 'scheme', 'density' and 'integrator'");
    for (int axis = 0; axis < 3; axis++)
        if (wm_expression_variables(sph->gravity[axis]) & WM_USES_SPACE)
            return wm_refuse_at(where, "solids need gravity that does not vary in space");
    static const char *const of_fluid[] = {"heat", "properties", "calcs", "damping_zones"};
    for (size_t index = 0; sph->fluid_count == 0 && index < WM_COUNT(of_fluid); index++)
        if (wm_node_find(section, of_fluid[index]))
            return wm_refuse_at(wm_node_find(section, of_fluid[index])->key_where,
                                "'%s' acts on a fluid, and the case has none", of_fluid[index]);
    return WM_OK;
}

wm_status wm_read_sph_solids(wm_reader *reader, const wm_node *section, wm_sph_case *sph,
                             const wm_node **entries) {
    const wm_node *solids = NULL;
    size_t count = 0;
    WM_TRY(wm_read_copies(reader, wm_node_find(section, "solids"), &solids, &count));
    if (count == 0)
        return WM_OK;
    WM_TRY(check_method(section, sph));
    wm_sph_body *bodies = NULL;
    wm_node *nodes = NULL;
    WM_TAKE(reader->arena, bodies, sph->body_count + count);
    WM_TAKE(reader->arena, nodes, sph->body_count + count);
    for (size_t index = 0; index < sph->body_count; index++) {
        bodies[index] = sph->bodies[index];
        nodes[index] = (*entries)[index];
    }
    for (size_t index = 0; index < count; index++) {
        nodes[sph->body_count + index] = solids[index];
        wm_copy_enter(reader, &solids[index]);
        WM_TRY(
            wm_copy_leave(reader, read_solid(reader, &solids[index], sph, &bodies[sph->body_count + index])));
    }
    sph->bodies = bodies;
    sph->body_count += count;
    sph->elastic_count = count;
    *entries = nodes;
    return WM_OK;
}

// The field's name, and perhaps that of one of its components.
static bool names_field(const char *text, const char *name, const char *const *parts, int part_count,
                        int *component) {
    const size_t length = strlen(name);
    if (strncmp(text, name, length) != 0)
        return false;
    for (*component = part_count - 1; *component >= 0; --*component)
        if (text[length] == '_' && strcmp(text + length + 1, parts[*component]) == 0)
            return true;
    return text[length] == '\0';
}

static wm_solid_field find_solid_field(const char *text, int dimensions, int *component) {
    static const char *const axes[] = {"x", "y", "z"}, *const pairs[] = WM_STRESS_PARTS;
    return names_field(text, "displacement", axes, dimensions, component)  ? WM_SOLID_DISPLACEMENT
           : names_field(text, "stress", pairs, 2 * dimensions, component) ? WM_SOLID_STRESS
           : names_field(text, "von_mises_stress", NULL, 0, component)     ? WM_SOLID_VON_MISES
                                                                           : WM_NO_SOLID_FIELD;
}

wm_status wm_read_solid_probe(const wm_reader *reader, const wm_node *node, wm_sph_probe *probe) {
    const wm_sph_case *sph = reader->description->sph;
    if (sph->elastic_count == 0)
        return WM_OK;
    const bool is_of_body =
                   probe->rides || (probe->kind >= WM_PROBE_POSITION && probe->kind <= WM_PROBE_TORQUE),
               is_on_solid = is_of_body && sph->bodies[probe->body].motion.elastic;
    if (is_on_solid && probe->kind != WM_PROBE_POINT)
        return wm_refuse_at(
            probe->where,
            "'%s' is elastic, so it takes 'force_on', or a 'point' that is 'riding_on' it with a "
            "'field' such as displacement",
            sph->bodies[probe->body].name);
    int component = -1;
    if (probe->kind == WM_PROBE_POINT && probe->field == WM_FIELD_OTHER)
        probe->solid_field = find_solid_field(probe->field_name, reader->description->dimensions, &component);
    if (probe->solid_field && !is_on_solid)
        return wm_refuse_at(probe->field_where, "'%s' is a field of a solid; name that with 'riding_on'",
                            probe->field_name);
    if (is_on_solid && probe->field == WM_FIELD_OTHER && !probe->solid_field && !sph->user && !sph->heat)
        return wm_refuse_at(probe->field_where,
                            "a solid has no field '%.80s'; choose from displacement, velocity, stress, "
                            "von_mises_stress, or a component such as stress_xy",
                            probe->field_name);
    probe->component = probe->solid_field ? component : probe->component;
    if (is_on_solid && probe->field == WM_FIELD_VELOCITY)
        probe->solid_field = WM_SOLID_VELOCITY;
    probe->rides &= !probe->solid_field;
    if (sph->fluid_count == 0 && !probe->solid_field &&
        (!wm_sph_probe_is_of_motion(probe) || probe->kind == WM_PROBE_TORQUE))
        return wm_refuse_at(node->key_where, "'%s' measures a fluid, and the case has none", probe->name);
    return WM_OK;
}
