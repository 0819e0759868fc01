// The `boundaries` of an `sph` section.
#include "io/case/sph/sph.h"

enum { SPACE_AND_TIME = WM_USES_SPACE | WM_USES_TIME };

// In the order of wm_sph_side_kind.
static const wm_key side_kinds[] = {
    {"wall", "a free-slip wall", WM_OPTIONAL},
    {"no_slip", "a wall that the fluid sticks to", WM_OPTIONAL},
    {"periodic", "joined to the opposite side", WM_OPTIONAL},
    {"open", "particles that cross it are removed", WM_OPTIONAL},
    {"inlet", "fluid enters; needs {inlet: {material, velocity}}", WM_OPTIONAL},
    {"outlet", "fluid leaves as if the domain went on", WM_OPTIONAL},
    {0}};

enum { SLIDING_WALL, INLET, OUTLET, SLIP_WALL };
static const wm_key detailed_sides[] = {{"no_slip", "{velocity, contact_angle}", WM_OPTIONAL},
                                        {"inlet", "{material, velocity, where}", WM_OPTIONAL},
                                        {"outlet", "{pressure}", WM_OPTIONAL},
                                        {"wall", "{contact_angle}", WM_OPTIONAL},
                                        {0}};

static const wm_key sliding_keys[] = {
    {"velocity", "in the plane of the wall, of x, y, z and t", WM_OPTIONAL}, WM_CONTACT_ANGLE_KEY, {0}};

static const wm_key slip_keys[] = {WM_CONTACT_ANGLE_KEY, {0}};

static const wm_key inlet_keys[] = {
    {"material", "the name of a material with a density", WM_REQUIRED},
    {"velocity", "of the fluid that enters, of x, y, z and t", WM_REQUIRED},
    {"where", "the opening, a condition of x, y and z; the whole side", WM_OPTIONAL},
    {0}};

static const wm_key outlet_keys[] = {
    {"pressure", "of x, y, z and t; hydrostatic, or under a free surface what the fluid brings", WM_OPTIONAL},
    {0}};

wm_status wm_read_contact_angle(wm_reader *reader, const wm_node *wall, wm_setting *angle) {
    WM_TRY(wm_read_setting(reader, wall, "contact_angle", WM_ANGLE, WM_ANY_VALUE, angle));
    if (angle->value < 0 || angle->value > WM_PI + 1e-9)
        return wm_refuse_at(angle->where, "'contact_angle' must be from 0 to 180 deg, not %g deg",
                            angle->value * 180 / WM_PI);
    return WM_OK;
}

static wm_status read_sliding_wall(wm_reader *reader, const wm_node *wall, int axis, wm_sph_side *side) {
    side->kind = WM_SIDE_NO_SLIP;
    WM_TRY(wm_read_keys(wall, sliding_keys, NULL));
    WM_TRY(wm_read_contact_angle(reader, wall, &side->contact_angle));
    const wm_node *velocity = wm_node_find(wall, "velocity");
    WM_TRY(wm_read_expressions(reader, velocity, WM_VELOCITY, SPACE_AND_TIME, side->velocity));
    const wm_expression *normal = side->velocity[axis];
    if (velocity && (wm_expression_variables(normal) || wm_expression_value(normal, NULL, 0) != 0))
        return wm_refuse_at(velocity->children[axis].where,
                            "a wall slides in its own plane, so its velocity along %c must be 0",
                            "xyz"[axis]);
    return WM_OK;
}

static wm_status read_inlet(wm_reader *reader, const wm_node *node, int axis, int end, wm_sph_fluid *fluid) {
    *fluid = (wm_sph_fluid){.name = "inlet", .where = node->key_where, .is_inlet = true};
    WM_TRY(wm_read_keys(node, inlet_keys, NULL));
    WM_TRY(wm_read_liquid(reader, wm_node_find(node, "material"), &fluid->material));
    const wm_node *velocity = wm_node_find(node, "velocity");
    WM_TRY(wm_read_expressions(reader, velocity, WM_VELOCITY, SPACE_AND_TIME, fluid->velocity));
    const wm_expression *normal = fluid->velocity[axis];
    if (!wm_expression_variables(normal) && (1 - 2 * end) * wm_expression_value(normal, NULL, 0) <= 0)
        return wm_refuse_at(velocity->children[axis].where,
                            "fluid enters through an inlet, so its velocity along %c must be %s here",
                            "xyz"[axis], end ? "negative" : "positive");
    fluid->shape = wm_box_shape(reader->description->dimensions, (wm_bounds){0});
    return wm_read_expression(reader, wm_node_find(node, "where"), WM_PURE_NUMBER, WM_USES_SPACE,
                              &fluid->shape.condition);
}

static wm_status read_side(wm_reader *reader, const wm_node *node, int axis, int end, wm_sph_case *sph,
                           wm_sph_fluid *fluids) {
    wm_sph_side *side = &sph->sides[axis][end];
    side->where = node->where;
    int kind = 0;
    if (node->kind != WM_NODE_MAP) {
        WM_TRY(wm_read_word(node, side_kinds, &kind));
        side->kind = (wm_sph_side_kind)kind;
        return side->kind != WM_SIDE_INLET
                   ? WM_OK
                   : wm_refuse_at(
                         node->where,
                         "an inlet needs its fluid, as in {inlet: {material: water, velocity: [...]}}");
    }
    const wm_node *details = node;
    WM_TRY(wm_read_keys(node, detailed_sides, NULL));
    WM_TRY(wm_read_one_of(node, detailed_sides, &kind, &details));
    if (kind == SLIDING_WALL)
        return read_sliding_wall(reader, details, axis, side);
    if (kind == SLIP_WALL) {
        WM_TRY(wm_read_keys(details, slip_keys, NULL));
        return wm_read_contact_angle(reader, details, &side->contact_angle);
    }
    if (kind == INLET) {
        side->kind = WM_SIDE_INLET;
        side->fluid = sph->fluid_count++;
        return read_inlet(reader, details, axis, end, &fluids[side->fluid]);
    }
    side->kind = WM_SIDE_OUTLET;
    WM_TRY(wm_read_keys(details, outlet_keys, NULL));
    return wm_read_expression(reader, wm_node_find(details, "pressure"), WM_PRESSURE, SPACE_AND_TIME,
                              &side->pressure);
}

wm_status wm_read_sph_sides(wm_reader *reader, const wm_node *node, wm_sph_case *sph, wm_sph_fluid *fluids) {
    const wm_node *sides[3][2] = {{NULL}};
    WM_TRY(wm_read_sides(reader, node, sides));
    for (int axis = 0; axis < 3; axis++)
        for (int end = 0; end < 2; end++) {
            wm_sph_side *side = &sph->sides[axis][end];
            side->where = sph->where;
            if (sides[axis][end])
                WM_TRY(read_side(reader, sides[axis][end], axis, end, sph, fluids));
            if (wm_sph_has_buffer(side->kind) && (sph->summation_density || sph->scheme == WM_SCHEME_GAS))
                return wm_refuse_at(
                    side->where,
                    "inlets and outlets need the scheme 'weakly_compressible' with 'density: continuity'");
        }
    return WM_OK;
}
