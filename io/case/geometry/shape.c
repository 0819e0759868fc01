#include "io/case/geometry/shape.h"

#include "engine/geometry/outlines/outline.h"
#include "engine/util/log.h"

#include <stdlib.h>

const wm_key wm_shape_keys[] = {
    {"where", "a condition on x, y and z; beside another shape, it trims that shape", WM_OPTIONAL},
    WM_ROTATE_KEY,
    WM_TRANSLATE_KEY,
    {"hollow", "the thickness of a wall within the surface, or {thickness, side}", WM_OPTIONAL},
    {"box", "{min, max} or {center, size}", WM_OPTIONAL},
    {"circle", "{center, radius}, in 2-D", WM_OPTIONAL},
    {"sphere", "{center, radius}, in 3-D", WM_OPTIONAL},
    {"cylinder", "{from, to, radius}, in 3-D", WM_OPTIONAL},
    {"polygon", "a list of [x, y], or {vertices, z}", WM_OPTIONAL},
    {"stl", "a triangle mesh: {file, scale, rotate, translate}", WM_OPTIONAL},
    {"gds", "a layer of a GDSII layout: {file, layer, z}", WM_OPTIONAL},
    {"voxels", "an array in an HDF5 file: {file, spacing, origin}", WM_OPTIONAL},
    {0}};

enum { CHANGE_KEYS = 4 };
const wm_key *const wm_outline_keys = wm_shape_keys + CHANGE_KEYS;

// The rows of wm_outline_keys.
enum { BOX, CIRCLE, SPHERE, CYLINDER, POLYGON, STL, GDS, VOXELS };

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
    wm_shape_find_bounds(shape);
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
    if (shape->from[0] == shape->to[0] && shape->from[1] == shape->to[1] && shape->from[2] == shape->to[2])
        return wm_refuse_at(node->where, "the cylinder has no length: 'from' and 'to' are the same point");
    wm_shape_find_bounds(shape);
    return WM_OK;
}

static bool has_area(const wm_outline *outline) {
    const double *origin = outline->segments[0].from;
    double area = 0;
    for (size_t index = 1; index < outline->count; index++) {
        const double *first = outline->segments[index].from, *second = outline->segments[index].to;
        area += fabs((first[0] - origin[0]) * (second[1] - origin[1]) -
                     (first[1] - origin[1]) * (second[0] - origin[0]));
    }
    const wm_bounds *bounds = &outline->bounds;
    return area > 1e-12 * (bounds->max[0] - bounds->min[0]) * (bounds->max[1] - bounds->min[1]);
}

static wm_status read_vertices(wm_reader *reader, const wm_node *list, wm_shape *shape) {
    if (list->kind != WM_NODE_LIST || list->count < 3)
        return wm_refuse_at(list->where, "a polygon needs a list of at least 3 vertices, each [x, y]");
    double(*vertices)[2] = NULL;
    WM_TAKE(reader->arena, vertices, list->count);
    for (size_t index = 0; index < list->count; index++)
        WM_TRY(wm_read_numbers(reader, &list->children[index], WM_LENGTH, WM_ANY_VALUE, 2, vertices[index]));
    wm_segments segments = {0};
    wm_status status = wm_segments_add_loop(&segments, (const double(*)[2])vertices, list->count);
    if (status == WM_OK)
        status = wm_outline_make(reader->arena, &segments, WM_FILL_ODD, NULL, &shape->outline);
    free(segments.items);
    WM_TRY(status);
    wm_shape_find_bounds(shape);
    return has_area(shape->outline)
               ? WM_OK
               : wm_refuse_at(list->where, "the polygon has no area: its vertices lie on a line");
}

wm_status wm_read_extrusion(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    static const char *const names[] = {"x", "y", "z"};
    const wm_node *ends = NULL;
    shape->kind = WM_SHAPE_POLYGON;
    for (int axis = 0; axis < 3; axis++) {
        const wm_node *node = wm_node_find(map, names[axis]);
        if (node && shape->dimensions == 2)
            return wm_refuse_at(node->key_where, "a polygon in a 2-D case has no '%s'", names[axis]);
        if (node && ends)
            return wm_refuse_at(node->key_where, "a prism has one axis; give '%s' or '%s'", ends->key,
                                node->key);
        shape->axis = node ? axis : shape->axis;
        ends = node ? node : ends;
    }
    double band[2] = {-INFINITY, INFINITY};
    const bool is_flat = ends && ends->kind == WM_NODE_TEXT;
    WM_TRY(is_flat ? wm_read_number(reader, ends, WM_LENGTH, WM_ANY_VALUE, band)
                   : wm_read_band(reader, ends, WM_LENGTH, WM_ANY_VALUE, band));
    shape->min[shape->axis] = band[0];
    shape->max[shape->axis] = band[!is_flat];
    return WM_OK;
}

static wm_status read_polygon(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    static const wm_key keys[] = {
        {"vertices", "the corners in order, each [x, y]", WM_REQUIRED},
        {"x", "[low, high] for a prism along x, whose corners are [y, z]", WM_OPTIONAL},
        {"y", "[low, high] for a prism along y, whose corners are [x, z]", WM_OPTIONAL},
        {"z", "[low, high] in 3-D; without it the prism has no ends", WM_OPTIONAL},
        {0}};
    const bool is_map = node->kind == WM_NODE_MAP;
    WM_TRY(is_map ? wm_read_keys(node, keys, NULL) : WM_OK);
    WM_TRY(wm_read_extrusion(reader, node, shape));
    return read_vertices(reader, is_map ? wm_node_find(node, "vertices") : node, shape);
}

static wm_status read_outline(wm_reader *reader, const wm_node *map, int row, const wm_node *node,
                              wm_shape *shape) {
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
    case STL:
        return wm_read_stl(reader, map, node, shape);
    default:
        return wm_read_gds(reader, map, node, shape);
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

static wm_status read_hollow(wm_reader *reader, const wm_node *node, wm_shape *shape) {
    static const wm_key keys[] = {
        {"thickness", "of the wall", WM_REQUIRED},
        {"side", "of the surface that it lies on: inside, centered or outside; inside", WM_OPTIONAL},
        {0}};
    WM_TRY(node->kind == WM_NODE_MAP ? wm_read_keys(node, keys, NULL) : WM_OK);
    if (wm_node_is(node, "true"))
        return wm_refuse_at(node->where, "'hollow' takes the thickness of the wall, as in 'hollow: 20 mm'");
    return wm_read_wall(reader, node, false, shape);
}

wm_status wm_read_shape_changes(wm_reader *reader, const wm_node *map, const double pivot[3],
                                wm_shape *shape) {
    const wm_node *hollow = wm_node_find(map, "hollow"), *condition = wm_node_find(map, "where");
    if (hollow && shape->kind == WM_SHAPE_VOXELS)
        return wm_refuse_at(hollow->key_where, "'voxels' cannot be hollow");
    if (wm_node_find(map, "rotate") || wm_node_find(map, "translate")) {
        wm_placement placement;
        WM_TRY(wm_read_placement(reader, map, shape->dimensions, pivot, &placement));
        WM_TRY(wm_shape_move(reader->arena, &placement, shape));
    }
    WM_TRY(hollow ? read_hollow(reader, hollow, shape) : WM_OK);
    return condition ? read_condition(reader, condition, shape) : WM_OK;
}

wm_shape wm_unbounded_shape(const wm_reader *reader) {
    return (wm_shape){.kind = WM_SHAPE_WHERE,
                      .dimensions = reader->description->dimensions,
                      .axis = 2,
                      .min = {-INFINITY, -INFINITY, -INFINITY},
                      .max = {INFINITY, INFINITY, INFINITY}};
}

wm_status wm_note_shape(wm_reader *reader, const wm_node *map, const wm_input_file *file,
                        const wm_shape *shape, const char *facts) {
    wm_text note = {0};
    wm_text_print(&note, "%s, from %s: %s\n  bounds", map->key, file->name, facts);
    for (int axis = 0, shown = 0; axis < 3; axis++)
        if (isfinite(shape->min[axis]))
            wm_text_print(&note, "%s %c %.6g to %.6g m", shown++ ? "," : "", "xyz"[axis], shape -> min[axis],
                          shape -> max[axis]);
    wm_text_print(&note, "\n");
    const wm_status status = wm_add_note(reader, note.out_of_memory ? NULL : wm_text_string(&note));
    wm_text_free(&note);
    return status;
}

void wm_warn_of_inner_walls(const wm_node *map, const char *name) {
    const wm_node *hollow = wm_node_find(map, "hollow");
    if (hollow)
        wm_warn(
            hollow->key_where,
            "the parts of %s cross too often for their hidden faces to be found, so 'hollow' puts walls on "
            "those too; unite the parts in the program that drew them",
            name);
}

static wm_status read_condition_alone(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    const wm_node *condition = wm_node_find(map, "where");
    if (!condition)
        return wm_refuse_at(map->key_where, "'%s' needs a shape: box, %s, polygon, stl, gds, voxels or where",
                            map->key, shape->dimensions == 2 ? "circle" : "sphere, cylinder");
    for (const wm_key *key = wm_shape_keys + 1; key < wm_outline_keys; key++)
        if (wm_node_find(map, key->name))
            return wm_refuse_at(wm_node_find(map, key->name)->key_where,
                                "'%s' needs a shape other than 'where'", key->name);
    return read_condition(reader, condition, shape);
}

wm_status wm_read_shape(wm_reader *reader, const wm_node *map, wm_shape *shape) {
    if (!map)
        return WM_OK;
    *shape = wm_unbounded_shape(reader);
    const wm_node *node = NULL;
    for (const wm_key *key = wm_outline_keys; key->name && !node; key++)
        node = wm_node_find(map, key->name);
    if (!node)
        return read_condition_alone(reader, map, shape);
    int row = 0;
    WM_TRY(wm_read_one_of(map, wm_outline_keys, &row, &node));
    if (row == VOXELS)
        return wm_read_voxels(reader, map, node, shape);
    WM_TRY(read_outline(reader, map, row, node, shape));
    double middle[3];
    for (int axis = 0; axis < 3; axis++)
        middle[axis] =
            isfinite(shape->max[axis] - shape->min[axis]) ? (shape->min[axis] + shape->max[axis]) / 2 : 0;
    return wm_read_shape_changes(reader, map, middle, shape);
}
