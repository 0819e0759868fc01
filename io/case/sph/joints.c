// The `joints` of an `sph` section.
#include "io/case/sph/bodies.h"

enum { MOST_JOINTS = 500 };

// In the order of wm_joint_kind.
static const wm_key kinds[] = {{"hinge", "the bodies turn about an axis", WM_OPTIONAL},
                               {"slider", "they slide along an axis, without turning", WM_OPTIONAL},
                               {"ball", "they turn freely about a point; in 2-D a hinge", WM_OPTIONAL},
                               {"fixed", "they move as one", WM_OPTIONAL},
                               {0}};

// Those that act on the travel come last.
static const wm_key options[] = {
    {"between", "the names of two bodies, of which one may be `ground`", WM_REQUIRED},
    {"contact", "whether two bodies still collide; false", WM_OPTIONAL},
    {"stiffness", "a spring's torque for each radian, or its force for each metre; 0", WM_OPTIONAL},
    {"rest", "the travel at which the spring is relaxed; 0", WM_OPTIONAL},
    {"damping", "a linear damper's torque for each rad/s, or its force for each m/s; 0", WM_OPTIONAL},
    {"friction", "a Coulomb damper's torque or force; 0", WM_OPTIONAL},
    {"stops", "the travel's [low, high], or the largest angle of a ball in 3-D; none", WM_OPTIONAL},
    {0}};

static const wm_key place_keys[] = {{"point", "where the joint is", WM_REQUIRED},
                                    {"axis", "the direction of a slider, or of a hinge in 3-D", WM_OPTIONAL},
                                    {0}};

static wm_status read_place(wm_reader *reader, const wm_node *node, wm_joint *joint) {
    const bool is_plane = reader->description->dimensions == 2;
    WM_TRY(wm_read_keys(node, place_keys, NULL));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "point"), WM_LENGTH, joint->point));
    const wm_node *axis = wm_node_find(node, "axis");
    const bool has_axis = joint->kind == WM_JOINT_SLIDER || (joint->kind == WM_JOINT_HINGE && !is_plane);
    if (axis && !has_axis)
        return wm_refuse_at(axis->key_where, "a '%s' takes no 'axis'%s", node->key,
                            joint->kind == WM_JOINT_HINGE ? " in 2-D, where it turns about z" : "");
    if (!axis && has_axis)
        return wm_refuse_at(node->key_where, "a '%s' needs the key 'axis'", node->key);
    joint->axis[2] = !axis;
    if (axis && axis->kind != WM_NODE_LIST) {
        static const wm_key names[] = {
            {"x", "along x", WM_OPTIONAL}, {"y", "along y", WM_OPTIONAL}, {"z", "along z", WM_OPTIONAL}, {0}};
        int row = 0;
        WM_TRY(wm_read_word(axis, names, &row));
        if (row == 2 && is_plane)
            return wm_refuse_at(axis->where, "in 2-D nothing slides along z");
        joint->axis[row] = 1;
    } else {
        WM_TRY(wm_read_vector(reader, axis, WM_PURE_NUMBER, joint->axis));
    }
    const double length = hypot(hypot(joint->axis[0], joint->axis[1]), joint->axis[2]);
    if (axis && !isnormal(length))
        return wm_refuse_at(axis->where, "the 'axis' has no direction");
    for (int index = 0; index < 3; index++)
        joint->axis[index] /= length;
    if (is_plane && joint->kind == WM_JOINT_BALL)
        joint->kind = WM_JOINT_HINGE;
    return WM_OK;
}

static wm_status read_partners(const wm_node *node, const wm_node *solids, const wm_sph_case *sph,
                               wm_joint *joint) {
    if (node->kind != WM_NODE_LIST || node->count != 2)
        return wm_refuse_at(node->where, "'between' takes two names, as in [flap, ground]");
    bool has_free = false;
    for (int end = 0; end < 2; end++) {
        const wm_node *name = &node->children[end];
        if (wm_node_find(solids, name->text))
            return wm_refuse_at(name->where,
                                "the solid '%s' takes no joint; clamp it to a free body that has one",
                                name->text);
        WM_TRY(wm_read_holder(name, sph, &joint->bodies[end]));
        has_free |= joint->bodies[end] != WM_NO_BODY && sph->bodies[joint->bodies[end]].motion.free;
    }
    if (joint->bodies[0] == joint->bodies[1])
        return wm_refuse_at(node->where, "'%s' cannot join a body to itself", joint->name);
    if (!has_free)
        return wm_refuse_at(
            node->where, "'%s' joins nothing that it could move; make one of its bodies 'free'", joint->name);
    return WM_OK;
}

static wm_status read_stops(wm_reader *reader, const wm_node *node, wm_dimension travel, wm_joint *joint) {
    if (joint->kind == WM_JOINT_BALL)
        return wm_read_number(reader, node, travel, (wm_limits){0, 170 * WM_PI / 180, true},
                              &joint->stops[1]);
    WM_TRY(wm_read_band(reader, node, travel, WM_ANY_VALUE, joint->stops));
    if (joint->stops[0] > 0 || joint->stops[1] < 0)
        return wm_refuse_at(
            node->where,
            "'%s' starts beyond its 'stops': travel counts from the start, so they must enclose 0",
            joint->name);
    return WM_OK;
}

static wm_status read_travel(wm_reader *reader, const wm_node *node, wm_joint *joint) {
    for (const wm_key *key = options + 2; joint->kind == WM_JOINT_FIXED && key->name; key++) {
        const wm_node *given = wm_node_find(node, key->name);
        if (given)
            return wm_refuse_at(given->key_where, "a 'fixed' joint has no travel, so it takes no '%s'",
                                key->name);
    }
    const wm_node *rest = wm_node_find(node, "rest");
    if (rest && joint->kind == WM_JOINT_BALL)
        return wm_refuse_at(rest->key_where,
                            "the spring of a 'ball' is relaxed at the start, and takes no 'rest'");
    const bool slides = joint->kind == WM_JOINT_SLIDER;
    const wm_dimension travel = slides ? WM_LENGTH : WM_ANGLE;
    wm_dimension stiffness = wm_mass_times(reader, slides ? 0 : 2, -2),
                 damping = wm_mass_times(reader, slides ? 0 : 2, -1);
    stiffness.radian = damping.radian = -travel.radian;
    WM_TRY(wm_read_number(reader, wm_node_find(node, "stiffness"), stiffness, WM_AT_LEAST(0),
                          &joint->stiffness));
    WM_TRY(wm_read_number(reader, rest, travel, WM_ANY_VALUE, &joint->rest));
    if (rest && !wm_node_find(node, "stiffness"))
        return wm_refuse_at(rest->key_where, "'rest' needs the spring's 'stiffness'");
    WM_TRY(wm_read_number(reader, wm_node_find(node, "damping"), damping, WM_AT_LEAST(0), &joint->damping));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "friction"), wm_mass_times(reader, slides ? 1 : 2, -2),
                          WM_AT_LEAST(0), &joint->friction));
    return read_stops(reader, wm_node_find(node, "stops"), travel, joint);
}

static wm_status read_joint(wm_reader *reader, const wm_node *node, const wm_node *solids,
                            const wm_sph_case *sph, wm_joint *joint) {
    WM_TRY(wm_read_keys(node, kinds, options));
    int kind = 0;
    const wm_node *place = node;
    WM_TRY(wm_read_one_of(node, kinds, &kind, &place));
    *joint = (wm_joint){node->key, node->key_where, (wm_joint_kind)kind, .stops = {-INFINITY, INFINITY}};
    WM_TRY(read_place(reader, place, joint));
    WM_TRY(read_partners(wm_node_find(node, "between"), solids, sph, joint));
    const wm_node *contact = wm_node_find(node, "contact");
    if (contact && (joint->bodies[0] == WM_NO_BODY || joint->bodies[1] == WM_NO_BODY))
        return wm_refuse_at(contact->key_where,
                            "'contact' is for a joint between two bodies; one that is held to "
                            "the ground still meets all that stands in its way");
    WM_TRY(wm_read_flag(contact, &joint->keeps_contact));
    return read_travel(reader, node, joint);
}

wm_status wm_read_joints(wm_reader *reader, const wm_node *section, wm_sph_case *sph) {
    const wm_node *node = wm_node_find(section, "joints"), *entries = NULL;
    WM_TRY(wm_read_named(reader, node, &entries, &sph->joint_count));
    if (sph->joint_count > MOST_JOINTS)
        return wm_refuse_at(node->key_where, "a case may have at most %d joints", MOST_JOINTS);
    wm_joint *joints = NULL;
    WM_TAKE(reader->arena, joints, sph->joint_count);
    sph->joints = joints;
    for (size_t index = 0; index < sph->joint_count; index++)
        WM_TRY(read_joint(reader, &entries[index], wm_node_find(section, "solids"), sph, &joints[index]));
    return WM_OK;
}

wm_status wm_read_joint_name(const wm_node *node, const wm_sph_case *sph, wm_sph_probe *probe) {
    WM_TRY(WM_READ_NAME(node, "joint", sph->joints, sph->joint_count, &probe->joint));
    if (sph->joints[probe->joint].kind == WM_JOINT_FIXED && probe->kind != WM_PROBE_REACTION)
        return wm_refuse_at(node->where, "'%s' is fixed, so it has no travel and takes no power",
                            sph->joints[probe->joint].name);
    return WM_OK;
}
