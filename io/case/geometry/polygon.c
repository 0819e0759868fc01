#include "engine/geometry/outlines/outline.h"
#include "io/case/geometry/shape.h"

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

static wm_status read_vertices(wm_reader *reader, const wm_node *list, const wm_outline **outline) {
    if (list->kind != WM_NODE_LIST || list->count < 3)
        return wm_refuse_at(list->where, "a polygon needs a list of at least 3 vertices, each [x, y]");
    double(*vertices)[2] = NULL;
    WM_TAKE(reader->arena, vertices, list->count);
    for (size_t index = 0; index < list->count; index++)
        WM_TRY(wm_read_numbers(reader, &list->children[index], WM_LENGTH, WM_ANY_VALUE, 2, vertices[index]));
    WM_SCOPED(wm_list_free) wm_segments segments = {0};
    WM_TRY(wm_segments_add_loop(&segments, (const double(*)[2])vertices, list->count));
    WM_TRY(wm_outline_make(reader->arena, &segments, WM_FILL_ODD, NULL, outline));
    return has_area(*outline)
               ? WM_OK
               : wm_refuse_at(list->where, "the polygon has no area: its vertices lie on a line");
}

wm_status wm_read_extrusion(wm_reader *reader, const wm_node *map, int *along, double band[2]) {
    static const char *const names[] = {"x", "y", "z"};
    const wm_node *ends = NULL;
    *along = 2;
    for (int axis = 0; axis < 3; axis++) {
        const wm_node *node = wm_node_find(map, names[axis]);
        if (node && reader->description->dimensions == 2)
            return wm_refuse_at(node->key_where, "a polygon in a 2-D case has no '%s'", names[axis]);
        if (node && ends)
            return wm_refuse_at(node->key_where, "a prism has one axis; give '%s' or '%s'", ends->key,
                                node->key);
        *along = node ? axis : *along;
        ends = node ? node : ends;
    }
    band[0] = -INFINITY;
    band[1] = INFINITY;
    const bool is_flat = ends && ends->kind == WM_NODE_TEXT;
    WM_TRY(is_flat ? wm_read_number(reader, ends, WM_LENGTH, WM_ANY_VALUE, band)
                   : wm_read_band(reader, ends, WM_LENGTH, WM_ANY_VALUE, band));
    band[1] = is_flat ? band[0] + reader->sheet_thickness : band[1];
    return WM_OK;
}

static wm_status read_polygon(wm_reader *reader, const wm_node *map, const wm_node *node, wm_shape *shape) {
    (void)map;
    static const wm_key keys[] = {
        {"vertices", "the corners in order, each [x, y]", WM_REQUIRED},
        {"x", "[low, high] for a prism along x, whose corners are [y, z]", WM_OPTIONAL},
        {"y", "[low, high] for a prism along y, whose corners are [x, z]", WM_OPTIONAL},
        {"z", "[low, high] in 3-D; without it the prism has no ends", WM_OPTIONAL},
        {0}};
    const bool is_map = node->kind == WM_NODE_MAP;
    const wm_outline *outline = NULL;
    int axis = 0;
    double ends[2] = {0};
    WM_TRY(is_map ? wm_read_keys(node, keys, NULL) : WM_OK);
    WM_TRY(wm_read_extrusion(reader, node, &axis, ends));
    WM_TRY(read_vertices(reader, is_map ? wm_node_find(node, "vertices") : node, &outline));
    *shape = wm_polygon_shape(shape->dimensions, outline, axis, ends);
    return WM_OK;
}

const wm_shape_reader wm_polygon_reader = {
    .key = {"polygon", "a list of [x, y], or {vertices, z}", WM_OPTIONAL}, .read = read_polygon};
