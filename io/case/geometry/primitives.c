// The shapes that a few numbers give.
#include "io/case/geometry/shape.h"

wm_status wm_read_box(wm_reader *reader, const wm_node *node, double min[3], double max[3]) {
    static const wm_key keys[] = {{"min", "the lowest corner", WM_OPTIONAL},
                                  {"max", "the highest corner", WM_OPTIONAL},
                                  {"center", "the centre", WM_OPTIONAL},
                                  {"size", "the lengths of the edges", WM_OPTIONAL},
                                  {0}};
    if (!node)
        return WM_OK;
    WM_TRY(wm_read_keys(node, keys, NULL));
    const wm_node *low = wm_node_find(node, "min"), *high = wm_node_find(node, "max");
    const wm_node *center = wm_node_find(node, "center"), *size = wm_node_find(node, "size");
    if (node->count != 2 || !((low && high) || (center && size)))
        return wm_refuse_at(node->key_where, "'%s' needs either 'min' and 'max', or 'center' and 'size'",
                            node->key);
    const int dimensions = reader->description->dimensions;
    double middle[3] = {0}, edges[3] = {0};
    WM_TRY(wm_read_vector(reader, low, WM_LENGTH, min));
    WM_TRY(wm_read_vector(reader, high, WM_LENGTH, max));
    WM_TRY(wm_read_vector(reader, center, WM_LENGTH, middle));
    WM_TRY(wm_read_numbers(reader, size, WM_LENGTH, (wm_limits){0, INFINITY, reader->sheet_thickness == 0},
                           (size_t)dimensions, edges));
    for (int axis = 0; axis < dimensions && axis < 3; axis++) {
        if (center) {
            min[axis] = middle[axis] - edges[axis] / 2;
            max[axis] = middle[axis] + edges[axis] / 2;
        }
        if (min[axis] == max[axis]) {
            min[axis] -= reader->sheet_thickness / 2;
            max[axis] += reader->sheet_thickness / 2;
        }
        if (min[axis] >= max[axis])
            return wm_refuse_at(node->where,
                                "'%s' is empty along %c: 'min' (%g) must be less than 'max' (%g)", node->key,
                                "xyz"[axis], min[axis], max[axis]);
        if (!isfinite(max[axis] - min[axis]))
            return wm_refuse_at(node->where, "'%s' is too large along %c", node->key, "xyz"[axis]);
    }
    return WM_OK;
}

static wm_status read_box(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    (void)map;
    return wm_read_box(reader, node, shape->min, shape->max);
}

static wm_status read_sphere(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    (void)map;
    static const wm_key keys[] = {
        {"center", "the centre", WM_REQUIRED}, {"radius", "the radius", WM_REQUIRED}, {0}};
    double center[3] = {0}, radius = 0;
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "center"), WM_LENGTH, center));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "radius"), WM_LENGTH, WM_POSITIVE, &radius));
    *shape = wm_sphere_shape(shape->dimensions, center, radius);
    return WM_OK;
}

static wm_status read_cylinder(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    (void)map;
    static const wm_key keys[] = {{"from", "the centre of one end", WM_REQUIRED},
                                  {"to", "the centre of the other end", WM_REQUIRED},
                                  {"radius", "the radius", WM_REQUIRED},
                                  {0}};
    double from[3] = {0}, to[3] = {0}, radius = 0;
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "from"), WM_LENGTH, from));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "to"), WM_LENGTH, to));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "radius"), WM_LENGTH, WM_POSITIVE, &radius));
    if (from[0] == to[0] && from[1] == to[1] && from[2] == to[2])
        return wm_refuse_at(node->where, "the cylinder has no length: 'from' and 'to' are the same point");
    *shape = wm_cylinder_shape(3, from, to, radius);
    return WM_OK;
}

const wm_shape_reader wm_box_reader = {.key = {"box", "{min, max} or {center, size}", WM_OPTIONAL},
                                       .read = read_box};
const wm_shape_reader wm_circle_reader = {
    .key = {"circle", "{center, radius}, in 2-D", WM_OPTIONAL}, .read = read_sphere, .dimensions = 2};
const wm_shape_reader wm_sphere_reader = {
    .key = {"sphere", "{center, radius}, in 3-D", WM_OPTIONAL}, .read = read_sphere, .dimensions = 3};
const wm_shape_reader wm_cylinder_reader = {
    .key = {"cylinder", "{from, to, radius}, in 3-D", WM_OPTIONAL}, .read = read_cylinder, .dimensions = 3};
