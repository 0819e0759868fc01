#include "io/case/sph/bodies.h"
#include "io/case/geometry/shape.h"
#include "io/case/sph/sph.h"
#include "io/case/yaml/copies.h"

static const wm_key body_keys[] = {
    {"surface", "wall or no_slip; wall", WM_OPTIONAL},
    {"surface_velocity", "the velocity at which a no-slip surface slides, of x, y, z and t", WM_OPTIONAL},
    WM_CONTACT_ANGLE_KEY,
    {"motion", "a displacement and a rotation against time; at rest", WM_OPTIONAL},
    {"free", "the mass of a body that forces move, and what holds it", WM_OPTIONAL},
    {"wave_maker", "the waves that the body makes as a paddle", WM_OPTIONAL},
    WM_REPEAT_KEY,
    {0}};

wm_status wm_read_surface(const wm_node *node, bool *no_slip) {
    static const wm_key surfaces[] = {
        {"wall", "free slip", WM_OPTIONAL}, {"no_slip", "the fluid sticks to it", WM_OPTIONAL}, {0}};
    int row = *no_slip;
    WM_TRY(wm_read_word(node, surfaces, &row));
    *no_slip = row;
    return WM_OK;
}

static wm_status read_motion(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                             wm_body_motion *motion) {
    const wm_node *kinds[] = {wm_node_find(node, "motion"), wm_node_find(node, "free"),
                              wm_node_find(node, "wave_maker")},
                  *given = NULL;
    for (size_t index = 0; index < WM_COUNT(kinds); index++) {
        if (given && kinds[index])
            return wm_refuse_at(kinds[index]->key_where, "a body takes '%s' or '%s', not both", given->key,
                                kinds[index]->key);
        given = kinds[index] ? kinds[index] : given;
    }
    if (given && sph->scheme == WM_SCHEME_GAS)
        return wm_refuse_at(given->key_where, "bodies cannot move in a gas; without '%s' the body is fixed",
                            given->key);
    WM_TRY(wm_read_prescribed_motion(reader, kinds[0], &motion->prescribed));
    WM_TRY(wm_read_free_body(reader, kinds[1], &motion->free));
    return wm_read_wave_maker(reader, kinds[2], &motion->wave_maker);
}

static wm_status read_body(wm_reader *reader, const wm_node *node, const wm_sph_case *sph,
                           wm_sph_body *body) {
    *body = (wm_sph_body){.name = node->key, .where = node->key_where};
    WM_TRY(wm_read_keys(node, body_keys, wm_shape_keys()));
    reader->sheet_thickness = WM_SPH_SHEET_THICKNESS * sph->spacing.value;
    WM_TRY(wm_read_shape(reader, node, &body->shape));
    reader->sheet_thickness = 0;
    WM_TRY(read_motion(reader, node, sph, &body->motion));
    WM_TRY(wm_read_contact_angle(reader, node, &body->contact_angle));
    const wm_node *velocity = wm_node_find(node, "surface_velocity");
    body->no_slip = velocity != NULL;
    WM_TRY(wm_read_surface(wm_node_find(node, "surface"), &body->no_slip));
    if (velocity && !body->no_slip)
        return wm_refuse_at(velocity->key_where, "'surface_velocity' needs 'surface: no_slip'");
    return wm_read_expressions(reader, velocity, WM_VELOCITY, WM_USES_SPACE | WM_USES_TIME,
                               body->surface_velocity);
}

wm_status wm_read_sph_bodies(wm_reader *reader, const wm_node *section, wm_sph_case *sph,
                             const wm_node **entries) {
    WM_TRY(wm_read_copies(reader, wm_node_find(section, "bodies"), entries, &sph->body_count));
    wm_sph_body *bodies = NULL;
    WM_TAKE(reader->arena, bodies, sph->body_count);
    sph->bodies = bodies;
    for (size_t index = 0; index < sph->body_count; index++) {
        wm_copy_enter(reader, &(*entries)[index]);
        WM_TRY(wm_copy_leave(reader, read_body(reader, &(*entries)[index], sph, &bodies[index])));
    }
    WM_TRY(wm_read_links(reader, *entries, sph));
    WM_TRY(wm_read_joints(reader, section, sph));
    return wm_read_damping_zones(reader, wm_node_find(section, "damping_zones"), sph);
}

wm_status wm_read_holder(const wm_node *node, const wm_sph_case *sph, size_t *body) {
    bool is_ground = wm_node_is(node, "ground");
    for (size_t index = 0; is_ground && index < sph->body_count; index++)
        is_ground = strcmp(sph->bodies[index].name, "ground") != 0;
    *body = WM_NO_BODY;
    return is_ground || !node ? WM_OK : WM_READ_NAME(node, "body", sph->bodies, sph->body_count, body);
}

wm_status wm_read_carrier(const wm_node *node, const wm_sph_case *sph, const wm_node *bodies,
                          wm_sph_probe *probe) {
    if (!node)
        return WM_OK;
    if (probe->kind != WM_PROBE_POINT && probe->kind != WM_PROBE_SURFACE_HEIGHT)
        return wm_refuse_at(node->key_where, "only a 'point' or a 'surface_height' can ride on a body");
    probe->rides = true;
    return wm_read_reference(node, "body", bodies, sph->body_count, &probe->body);
}
