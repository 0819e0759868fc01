#include "io/case/reader.h"

const wm_key wm_shape_keys[] = {
    {"where", "a condition on x, y and z; beside another shape, it trims that shape", WM_OPTIONAL},
    {"box", "{min, max} or {center, size}", WM_OPTIONAL},
    {"circle", "{center, radius}, in 2-D", WM_OPTIONAL},
    {"sphere", "{center, radius}, in 3-D", WM_OPTIONAL},
    {"cylinder", "{from, to, radius}, in 3-D", WM_OPTIONAL},
    {"polygon", "a list of [x, y], or {vertices, z}", WM_OPTIONAL},
    {"stl", "a triangle mesh; not supported yet", WM_OPTIONAL},
    {0}};

// The rows of wm_shape_keys that follow `where`.
enum { BOX, CIRCLE, SPHERE, CYLINDER, POLYGON, STL };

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
    WM_TRY(wm_read_numbers(reader, size, WM_LENGTH, WM_POSITIVE, (size_t)dimensions, edges));
    for (int axis = 0; axis < dimensions && axis < 3; axis++) {
        if (center) {
            min[axis] = middle[axis] - edges[axis] / 2;
            max[axis] = middle[axis] + edges[axis] / 2;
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

static wm_status read_sphere(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    static const wm_key keys[] = {
        {"center", "the centre", WM_REQUIRED}, {"radius", "the radius", WM_REQUIRED}, {0}};
    shape->kind = WM_SHAPE_SPHERE;
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "center"), WM_LENGTH, shape->center));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "radius"), WM_LENGTH, WM_POSITIVE, &shape->radius));
    for (int axis = 0; axis < shape->dimensions; axis++) {
        shape->min[axis] = shape->center[axis] - shape->radius;
        shape->max[axis] = shape->center[axis] + shape->radius;
    }
    return WM_OK;
}

static wm_status read_cylinder(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    static const wm_key keys[] = {{"from", "the centre of one end", WM_REQUIRED},
                                  {"to", "the centre of the other end", WM_REQUIRED},
                                  {"radius", "the radius", WM_REQUIRED},
                                  {0}};
    shape->kind = WM_SHAPE_CYLINDER;
    WM_TRY(wm_read_keys(node, keys, NULL));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "from"), WM_LENGTH, shape->from));
    WM_TRY(wm_read_vector(reader, wm_node_find(node, "to"), WM_LENGTH, shape->to));
    WM_TRY(wm_read_number(reader, wm_node_find(node, "radius"), WM_LENGTH, WM_POSITIVE, &shape->radius));
    double span[3];
    for (int axis = 0; axis < 3; axis++)
        span[axis] = shape->to[axis] - shape->from[axis];
    const double length = hypot(span[0], hypot(span[1], span[2]));
    if (length == 0)
        return wm_refuse_at(node->where, "the cylinder has no length: 'from' and 'to' are the same point");
    for (int axis = 0; axis < 3; axis++) {
        const double rim = shape->radius * (hypot(span[(axis + 1) % 3], span[(axis + 2) % 3]) / length);
        shape->min[axis] = fmin(shape->from[axis], shape->to[axis]) - rim;
        shape->max[axis] = fmax(shape->from[axis], shape->to[axis]) + rim;
    }
    return WM_OK;
}

static bool has_area(const wm_shape *shape) {
    const double *origin = shape->vertices[0];
    double area = 0;
    for (size_t index = 2; index < shape->vertex_count; index++) {
        const double *first = shape->vertices[index - 1], *second = shape->vertices[index];
        area += fabs((first[0] - origin[0]) * (second[1] - origin[1]) -
                     (first[1] - origin[1]) * (second[0] - origin[0]));
    }
    return area > 1e-12 * (shape->max[0] - shape->min[0]) * (shape->max[1] - shape->min[1]);
}

static wm_status read_vertices(wm_reader *reader, const wm_node *list, wm_shape *shape) {
    if (list->kind != WM_NODE_LIST || list->count < 3)
        return wm_refuse_at(list->where, "a polygon needs a list of at least 3 vertices, each [x, y]");
    double(*vertices)[2] = NULL;
    WM_TAKE(reader->arena, vertices, list->count);
    for (size_t index = 0; index < list->count; index++) {
        WM_TRY(wm_read_numbers(reader, &list->children[index], WM_LENGTH, WM_ANY_VALUE, 2, vertices[index]));
        for (int axis = 0; axis < 2; axis++) {
            shape->min[axis] = fmin(index > 0 ? shape->min[axis] : INFINITY, vertices[index][axis]);
            shape->max[axis] = fmax(index > 0 ? shape->max[axis] : -INFINITY, vertices[index][axis]);
        }
    }
    shape->vertices = (const double(*)[2])vertices;
    shape->vertex_count = list->count;
    return has_area(shape) ? WM_OK
                           : wm_refuse_at(list->where, "the polygon has no area: its vertices lie on a line");
}

static wm_status read_polygon(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    static const wm_key keys[] = {{"vertices", "the corners in order, each [x, y]", WM_REQUIRED},
                                  {"z", "[low, high] in 3-D; without it the prism has no ends", WM_OPTIONAL},
                                  {0}};
    shape->kind = WM_SHAPE_POLYGON;
    if (node->kind != WM_NODE_MAP)
        return read_vertices(reader, node, shape);
    WM_TRY(wm_read_keys(node, keys, NULL));
    const wm_node *height = wm_node_find(node, "z");
    if (height && shape->dimensions == 2)
        return wm_refuse_at(height->key_where, "a 2-D case has no 'z'");
    double band[2] = {-INFINITY, INFINITY};
    WM_TRY(wm_read_band(reader, height, WM_LENGTH, WM_ANY_VALUE, band));
    shape->min[2] = band[0];
    shape->max[2] = band[1];
    return read_vertices(reader, wm_node_find(node, "vertices"), shape);
}

static wm_status read_outline(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    int row = 0;
    const wm_node *node = map;
    WM_TRY(wm_read_one_of(map, wm_shape_keys + 1, &row, &node));
    if (row == CIRCLE && shape->dimensions == 3)
        return wm_refuse_at(node->key_where, "a 3-D case takes 'sphere' or 'cylinder', not 'circle'");
    if ((row == SPHERE || row == CYLINDER) && shape->dimensions == 2)
        return wm_refuse_at(node->key_where, "a 2-D case takes 'circle', not '%s'", node->key);
    switch (row) {
    case BOX:
        shape->kind = WM_SHAPE_BOX;
        return wm_read_box(reader, node, shape->min, shape->max);
    case CIRCLE:
    case SPHERE:
        return read_sphere(reader, node, shape);
    case CYLINDER:
        return read_cylinder(reader, node, shape);
    case POLYGON:
        return read_polygon(reader, node, shape);
    default:
        return wm_refuse_at(node->key_where, "'stl' shapes are not supported yet; build the shape from box, "
                                             "circle, sphere, cylinder, polygon and where");
    }
}

// A level set such as `x^2 + y^2 - 1` would otherwise hold nearly everywhere.
static wm_status read_condition(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    wm_term term = {0};
    WM_TRY(wm_read_term(reader, node, WM_USES_SPACE, &term));
    if (!wm_expression_is_condition(term.expression))
        return wm_refuse_at(node->where, "'where' must be a condition, such as y < 0.5");
    shape->condition = term.expression;
    return WM_OK;
}

wm_status wm_read_shape(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    if (!map)
        return WM_OK;
    *shape = (wm_shape){.kind = WM_SHAPE_WHERE,
                        .dimensions = reader->description->dimensions,
                        .min = {-INFINITY, -INFINITY, -INFINITY},
                        .max = {INFINITY, INFINITY, INFINITY}};
    const wm_node *condition = wm_node_find(map, "where");
    if (condition)
        WM_TRY(read_condition(reader, condition, shape));
    for (const wm_key *key = wm_shape_keys + 1; key->name; key++)
        if (wm_node_find(map, key->name))
            return read_outline(reader, map, shape);
    if (!condition)
        return wm_refuse_at(map->key_where, "'%s' needs a shape: box, %s, polygon or where", map->key,
                            shape->dimensions == 2 ? "circle" : "sphere, cylinder");
    return WM_OK;
}
