#include "io/case/geometry/shape.h"

#include "engine/geometry/space/vector.h"

static const double unit_vectors[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

// In a 2-D case the third entry may be left out.
static wm_status read_triple(wm_reader *reader, const wm_node *node, int dimensions, double vector[3]) {
    const bool is_planar =
        dimensions == 2 || (reader->description->dimensions == 2 && node && node->count != 3);
    return wm_read_numbers(reader, node, WM_LENGTH, WM_ANY_VALUE, is_planar ? 2 : 3, vector);
}

static wm_status read_axis(wm_reader *reader, const wm_node *node, double axis[3]) {
    static const wm_key names[] = {{"x", "the x axis", WM_OPTIONAL},
                                   {"y", "the y axis", WM_OPTIONAL},
                                   {"z", "the z axis", WM_OPTIONAL},
                                   {0}};
    int row = 2;
    const bool is_vector = node && node->kind == WM_NODE_LIST;
    WM_TRY(is_vector ? wm_read_numbers(reader, node, WM_PURE_NUMBER, WM_FROM_TO(-1e100, 1e100), 3, axis)
                     : wm_read_word(node, names, &row));
    const double length = is_vector ? sqrt(wm_dot(axis, axis)) : 1;
    if (is_vector && length == 0)
        return wm_refuse_at(node->where, "'axis' has no direction");
    for (int index = 0; index < 3; index++)
        axis[index] = is_vector ? axis[index] / length : unit_vectors[row][index];
    return WM_OK;
}

static wm_status read_rotation(wm_reader *reader, const wm_node *node, int dimensions, const double pivot[3],
                               wm_placement *placement) {
    static const wm_key keys[] = {
        {"angle", "anticlockwise, seen against the axis; or angles about [x, y, z]", WM_REQUIRED},
        {"axis", "x, y, z or a vector; z", WM_OPTIONAL},
        {"about", "a point on the axis", WM_OPTIONAL},
        {0}};
    const bool is_map = node->kind == WM_NODE_MAP;
    WM_TRY(is_map ? wm_read_keys(node, keys, NULL) : WM_OK);
    const wm_node *angle = is_map ? wm_node_find(node, "angle") : node,
                  *direction = wm_node_find(node, "axis");
    double about[3] = {pivot[0], pivot[1], pivot[2]}, axis[3] = {0}, angles[3] = {0};
    WM_TRY(read_triple(reader, wm_node_find(node, "about"), dimensions, about));
    WM_TRY(read_axis(reader, direction, axis));
    if (angle->kind != WM_NODE_LIST) {
        WM_TRY(wm_read_number(reader, angle, WM_ANGLE, WM_ANY_VALUE, angles));
        wm_placement_turn(placement, axis, angles[0], about);
    } else if (direction) {
        return wm_refuse_at(direction->key_where, "with an 'axis', give one angle");
    } else {
        WM_TRY(wm_read_numbers(reader, angle, WM_ANGLE, WM_ANY_VALUE, 3, angles));
        for (int index = 0; index < 3; index++)
            wm_placement_turn(placement, unit_vectors[index], angles[index], about);
    }
    if (dimensions == 2 && placement->rotation[2][2] != 1)
        return wm_refuse_at(node->where, "in a 2-D case 'rotate' turns about z, and takes one angle");
    return WM_OK;
}

wm_status wm_read_placement(wm_reader *reader, const wm_node *map, int dimensions, const double pivot[3],
                            wm_placement *placement) {
    const wm_node *rotation = wm_node_find(map, "rotate");
    double shift[3] = {0};
    *placement = WM_IN_PLACE;
    WM_TRY(rotation ? read_rotation(reader, rotation, dimensions, pivot, placement) : WM_OK);
    WM_TRY(read_triple(reader, wm_node_find(map, "translate"), dimensions, shift));
    for (int axis = 0; axis < 3; axis++)
        placement->shift[axis] += shift[axis];
    return WM_OK;
}

wm_status wm_read_wall(wm_reader *reader, const wm_node *map, bool is_surface, wm_shape *shape) {
    static const wm_key sides[] = {{"inside", "within the shape, or behind a surface", WM_OPTIONAL},
                                   {"centered", "half on either side", WM_OPTIONAL},
                                   {"outside", "around the shape, or before a surface", WM_OPTIONAL},
                                   {0}};
    double thickness = 0;
    int outer_halves = is_surface;
    WM_TRY(wm_read_number(reader,
                          is_surface || map->kind == WM_NODE_MAP ? wm_node_find(map, "thickness") : map,
                          WM_LENGTH, (wm_limits){0, 1e30, reader->sheet_thickness == 0}, &thickness));
    thickness = thickness > 0 ? thickness : reader->sheet_thickness;
    WM_TRY(wm_read_word(wm_node_find(map, "side"), sides, &outer_halves));
    return wm_shape_hollow(reader->arena, thickness * (2 - outer_halves) / 2, thickness * outer_halves / 2,
                           shape);
}

wm_status wm_read_lengths(wm_reader *reader, const wm_node *node, wm_limits limits, int count,
                          double lengths[3]) {
    if (!node)
        return WM_OK;
    if (node->kind == WM_NODE_LIST)
        return wm_read_numbers(reader, node, WM_LENGTH, limits, (size_t)count, lengths);
    WM_TRY(wm_read_number(reader, node, WM_LENGTH, limits, lengths));
    lengths[1] = lengths[2] = lengths[0];
    return WM_OK;
}
