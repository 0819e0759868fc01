// A body's `free`: its mass, its freedoms, and its springs and lines.
#include "engine/util/log.h"
#include "io/case/sph/bodies.h"
#include "io/case/yaml/copies.h"

static const wm_key free_keys[] = {
    {"density", "the density of the shape; or give the mass", WM_OPTIONAL},
    {"mass", "the mass, per metre in 2-D; from the density", WM_OPTIONAL},
    {"center", "the centre of mass; the shape's centroid", WM_OPTIONAL},
    {"inertia", "about the centre of mass: one moment in 2-D, three or a matrix in 3-D; the shape's",
     WM_OPTIONAL},
    {"locked", "the freedoms that are held; none", WM_OPTIONAL},
    {"pivot", "a fixed point that the body can only turn about", WM_OPTIONAL},
    {"velocity", "of the centre of mass at the start; 0", WM_OPTIONAL},
    {"angular_velocity", "at the start: one number in 2-D, a vector in 3-D; 0", WM_OPTIONAL},
    {"release", "the time until which the body is held; 0", WM_OPTIONAL},
    {"restitution", "the share of its speed that it keeps in a bounce; 0.5", WM_OPTIONAL},
    {"friction", "the coefficient of friction in a contact; 0.3", WM_OPTIONAL},
    {"springs", "named springs, which push and pull", WM_OPTIONAL},
    {"lines", "named mooring lines, which only pull", WM_OPTIONAL},
    {0}};

// In the order of the mask of freedoms.
static const wm_key freedoms[] = {
    {"x", "translation along x", WM_OPTIONAL},   {"y", "translation along y", WM_OPTIONAL},
    {"z", "translation along z", WM_OPTIONAL},   {"roll", "rotation about x", WM_OPTIONAL},
    {"pitch", "rotation about y", WM_OPTIONAL},  {"yaw", "rotation about z", WM_OPTIONAL},
    {"rotation", "every rotation", WM_OPTIONAL}, {0}};

static const wm_key link_keys[] = {{"point", "where it holds the body", WM_REQUIRED},
                                   {"anchor", "where its other end is", WM_REQUIRED},
                                   {"anchor_on", "the body that carries the anchor; the ground", WM_OPTIONAL},
                                   {"stiffness", "the force for each metre of stretch", WM_REQUIRED},
                                   {"damping", "the force for each m/s of stretching; 0", WM_OPTIONAL},
                                   {"length", "the length without a force; that at the start", WM_OPTIONAL},
                                   {0}};

static const wm_key cable_keys[] = {
    {"mass_per_length", "makes the line hang, drag and lie on the bed; none, and it is straight",
     WM_OPTIONAL},
    {"diameter", "of a round line with the same volume; needed with a mass", WM_OPTIONAL},
    {"drag", "the coefficient of drag across the line, on its diameter; 1.2", WM_OPTIONAL},
    {"axial_drag", "that along the line, on its circumference; 0.01", WM_OPTIONAL},
    {"added_mass", "the coefficient of added mass across the line; 1", WM_OPTIONAL},
    {"friction", "the coefficient of friction on the bed; 0.5", WM_OPTIONAL},
    {"nodes",
     "the number of point masses that stand for the line; 25 to the height between its ends, from 32 to 200",
     WM_OPTIONAL},
    {0}};

enum { TRANSLATIONS = 07, ROTATIONS = 070, OUT_OF_PLANE = 034 };

static const wm_dimension angular_speed = {.radian = 1, .second = -1};

static wm_status read_locks(const wm_reader *reader, const wm_node *node, unsigned *locked) {
    const bool is_plane = reader->description->dimensions == 2;
    *locked = is_plane ? OUT_OF_PLANE : 0;
    if (!node)
        return WM_OK;
    const bool is_list = node->kind == WM_NODE_LIST;
    for (size_t index = 0; index < (is_list ? node->count : 1); index++) {
        const wm_node *word = is_list ? &node->children[index] : node;
        int freedom = 0;
        WM_TRY(wm_read_word(word, freedoms, &freedom));
        if (is_plane && freedom > 1 && freedom < WM_FREEDOMS)
            return wm_refuse_at(word->where, "in 2-D the freedoms are x, y and rotation");
        *locked |= freedom == WM_FREEDOMS ? ROTATIONS : 1U << freedom;
    }
    return WM_OK;
}

static wm_status read_inertia_matrix(wm_reader *reader, const wm_node *node, double inertia[3][3]) {
    for (int row = 0; row < 3; row++)
        WM_TRY(wm_read_numbers(reader, &node->children[row], wm_mass_times(reader, 2, 0), WM_ANY_VALUE, 3,
                               inertia[row]));
    double(*m)[3] = inertia;
    if (m[0][1] != m[1][0] || m[0][2] != m[2][0] || m[1][2] != m[2][1])
        return wm_refuse_at(node->where, "the matrix of 'inertia' must be symmetric");
    const double minor = m[0][0] * m[1][1] - m[0][1] * m[0][1];
    const double determinant = minor * m[2][2] + 2 * m[0][1] * m[0][2] * m[1][2] -
                               m[0][0] * m[1][2] * m[1][2] - m[1][1] * m[0][2] * m[0][2];
    if (!(m[0][0] > 0 && minor > 0 && determinant > 0))
        return wm_refuse_at(node->where, "the matrix of 'inertia' must be positive definite");
    return WM_OK;
}

static wm_status read_inertia(wm_reader *reader, const wm_node *node, wm_free_body *body) {
    if (!node)
        return WM_OK;
    body->has_inertia = true;
    if (node->kind == WM_NODE_LIST && node->count == 3 && node->children[0].kind == WM_NODE_LIST &&
        reader->description->dimensions == 3)
        return read_inertia_matrix(reader, node, body->inertia);
    double moments[3] = {0};
    if (reader->description->dimensions == 3) {
        WM_TRY(wm_read_numbers(reader, node, wm_mass_times(reader, 2, 0), WM_POSITIVE, 3, moments));
    } else {
        WM_TRY(wm_read_number(reader, node, wm_mass_times(reader, 2, 0), WM_POSITIVE, moments));
        moments[1] = moments[2] = moments[0];
    }
    for (int axis = 0; axis < 3; axis++)
        body->inertia[axis][axis] = moments[axis];
    return WM_OK;
}

static wm_status read_mass(wm_reader *reader, const wm_node *node, wm_free_body *body) {
    WM_TRY(wm_read_setting(reader, node, "density", WM_DENSITY, WM_POSITIVE, &body->density));
    WM_TRY(wm_read_setting(reader, node, "mass", wm_mass_times(reader, 0, 0), WM_POSITIVE, &body->mass));
    if (body->density.given == body->mass.given)
        return wm_refuse_at(node->key_where, "'free' needs either 'density' or 'mass'");
    const wm_node *center = wm_node_find(node, "center");
    body->has_center = center != NULL;
    WM_TRY(wm_read_vector(reader, center, WM_LENGTH, body->center));
    return read_inertia(reader, wm_node_find(node, "inertia"), body);
}

static wm_status read_start(wm_reader *reader, const wm_node *node, wm_free_body *body) {
    const wm_node *velocity = wm_node_find(node, "velocity"), *spin = wm_node_find(node, "angular_velocity");
    WM_TRY(wm_read_vector(reader, velocity, WM_VELOCITY, body->velocity));
    if (reader->description->dimensions == 2)
        WM_TRY(wm_read_number(reader, spin, angular_speed, WM_ANY_VALUE, &body->angular_velocity[2]));
    else
        WM_TRY(wm_read_vector(reader, spin, angular_speed, body->angular_velocity));
    for (int axis = 0; axis < 3; axis++) {
        if (velocity && body->velocity[axis] != 0 && body->locked >> axis & 1)
            return wm_refuse_at(velocity->where,
                                "the body cannot move along %c, so its velocity there must be 0",
                                "xyz"[axis]);
        if (spin && body->angular_velocity[axis] != 0 && body->locked >> (WM_FIRST_ROTATION + axis) & 1)
            return wm_refuse_at(spin->where,
                                "the body cannot turn about %c, so its angular velocity there must be 0",
                                "xyz"[axis]);
    }
    return wm_read_number(reader, wm_node_find(node, "release"), WM_TIME, WM_AT_LEAST(0), &body->release);
}

wm_status wm_read_free_body(wm_reader *reader, const wm_node *node, const wm_free_body **body) {
    if (!node)
        return WM_OK;
    WM_TRY(wm_read_keys(node, free_keys, NULL));
    wm_free_body *read = NULL;
    WM_TAKE(reader->arena, read, 1);
    *body = read;
    *read = (wm_free_body){.restitution = 0.5, .friction = 0.3};
    WM_TRY(read_mass(reader, node, read));
    WM_TRY(read_locks(reader, wm_node_find(node, "locked"), &read->locked));
    const wm_node *pivot = wm_node_find(node, "pivot");
    read->has_pivot = pivot != NULL;
    read->locked |= pivot ? TRANSLATIONS : 0;
    WM_TRY(wm_read_vector(reader, pivot, WM_LENGTH, read->pivot));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "restitution"), WM_PURE_NUMBER, WM_FROM_TO(0, 1),
                          &read->restitution));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "friction"), WM_PURE_NUMBER, WM_AT_LEAST(0),
                          &read->friction));
    return read_start(reader, node, read);
}

static wm_status read_cable(wm_reader *reader, const wm_node *node, wm_link *link) {
    const wm_node *mass = wm_node_find(node, "mass_per_length"), *diameter = wm_node_find(node, "diameter");
    for (const wm_key *key = cable_keys; !mass && key->name; key++) {
        const wm_node *given = wm_node_find(node, key->name);
        if (given)
            return wm_refuse_at(given->key_where, "'%s' needs the line's 'mass_per_length'", key->name);
    }
    if (!mass)
        return WM_OK;
    if (!diameter)
        return wm_refuse_at(node->key_where,
                            "'%s' has a mass, so it needs a 'diameter' for its buoyancy and drag",
                            link->name);
    if (link->length == 0 || link->stiffness == 0)
        return wm_refuse_at(node->key_where, "'%s' has a mass, so its '%s' must be above 0", link->name,
                            link->length == 0 ? "length" : "stiffness");
    // Beyond the domain there is neither a bed nor a fluid.
    WM_TRY(wm_read_point(reader, wm_node_find(node, "point"), link->points[0]));
    WM_TRY(wm_read_point(reader, wm_node_find(node, "anchor"), link->points[1]));
    wm_cable *cable = NULL;
    WM_TAKE(reader->arena, cable, 1);
    link->cable = cable;
    *cable = (wm_cable){.drag = 1.2, .axial_drag = 0.01, .added_mass = 1, .friction = 0.5};
    WM_TRY(wm_read_number(reader, mass, wm_mass_times(reader, -1, 0), WM_POSITIVE, &cable->mass_per_length));
    WM_TRY(wm_read_number(reader, diameter, WM_LENGTH, WM_POSITIVE, &cable->diameter));
    // The digits of the nodes' places must hold the stretch under the line's own weight.
    const double stiffest = 5e9 * cable->mass_per_length,
                 density = cable->mass_per_length / (WM_PI / 4 * pow(cable->diameter, 2));
    if (link->stiffness > stiffest)
        return wm_refuse_at(wm_node_find(node, "stiffness")->where,
                            "'%s' is far stiffer than steel of its mass; its 'stiffness' is EA over its "
                            "length, and at most %.3g",
                            link->name, stiffest);
    if (density < 1 || density > 1e5)
        wm_warn(diameter->where,
                "the mass and the diameter give '%s' a density of %.3g kg/m^3; check their units", link->name,
                density);
    double *const coefficients[] = {&cable->drag, &cable->axial_drag, &cable->added_mass, &cable->friction};
    for (size_t index = 0; index < WM_COUNT(coefficients); index++)
        WM_TRY(wm_read_number(reader, wm_node_find(node, cable_keys[2 + index].name), WM_PURE_NUMBER,
                              WM_AT_LEAST(0), coefficients[index]));
    // In shallow water most of a line lies on the bed, and the part that hangs still needs its nodes.
    const int up = reader->description->dimensions - 1;
    const double rise = fabs(link->points[0][up] - link->points[1][up]);
    int64_t nodes = rise > 0 ? (int64_t)fmin(fmax(25 * link->length / rise, 32), 200) : 32;
    WM_TRY(wm_read_integer(reader, wm_node_find(node, "nodes"), 2, 500, &nodes));
    cable->node_count = (size_t)nodes;
    return WM_OK;
}

static wm_status read_link(wm_reader *reader, const wm_node *node, const wm_node *bodies, size_t body_count,
                           wm_link *link) {
    WM_TRY(wm_read_keys(node, link_keys, link->goes_slack ? cable_keys : NULL));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "point"), WM_LENGTH, link->points[0]));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "anchor"), WM_LENGTH, link->points[1]));
    const wm_node *other = wm_node_find(node, "anchor_on");
    if (other) {
        WM_TRY(wm_read_reference(other, "body", bodies, body_count, &link->bodies[1]));
        if (link->bodies[1] == link->bodies[0])
            return wm_refuse_at(other->where, "'%s' cannot tie a body to itself", link->name);
    }
    for (int axis = 0; axis < 3; axis++)
        link->length = hypot(link->length, link->points[1][axis] - link->points[0][axis]);
    WM_TRY(wm_read_number(reader, wm_node_find(node, "length"), WM_LENGTH, WM_AT_LEAST(0), &link->length));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "stiffness"), wm_mass_times(reader, 0, -2),
                          WM_AT_LEAST(0), &link->stiffness));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "damping"), wm_mass_times(reader, 0, -1), WM_AT_LEAST(0),
                          &link->damping));
    return read_cable(reader, node, link);
}

static const wm_node *links_of(const wm_node *body, bool lines) {
    return wm_node_find(wm_node_find(body, "free"), lines ? "lines" : "springs");
}

wm_status wm_read_links(wm_reader *reader, const wm_node *bodies, wm_sph_case *sph) {
    size_t most = 0;
    for (size_t group = 0; group < 2 * sph->body_count; group++) {
        const wm_node *node = links_of(&bodies[group / 2], group % 2);
        most += node ? node->count : 0;
    }
    wm_link *links = NULL;
    wm_node *all = NULL;
    WM_TAKE(reader->arena, links, most);
    WM_TAKE(reader->arena, all, most);
    sph->links = links;
    for (size_t group = 0; group < 2 * sph->body_count; group++) {
        const wm_node *entries = NULL;
        size_t count = 0;
        WM_TRY(wm_read_named(reader, links_of(&bodies[group / 2], group % 2), &entries, &count));
        for (const wm_node *entry = entries; entry < entries + count; entry++) {
            wm_node *named = &all[sph->link_count];
            wm_link *link = &links[sph->link_count++];
            *named = *entry;
            wm_copy_enter(reader, &bodies[group / 2]);
            WM_TRY_MEMORY(named->key =
                              wm_arena_print(reader->arena, "%s%s", entry->key, wm_copy_suffix(reader)));
            *link = (wm_link){named->key, entry->key_where, group % 2, .bodies = {group / 2, WM_NO_BODY}};
            WM_TRY(wm_copy_leave(reader, read_link(reader, entry, bodies, sph->body_count, link)));
        }
    }
    return wm_node_check_unique(all, sph->link_count, false);
}
