// Any outline, drawn out along `axis` between its bounds there.
#include "engine/geometry/outlines/outline.h"
#include "engine/geometry/shape_type.h"
#include "engine/util/scoped.h"

// The two axes of the outline.
static int outline_axis(const wm_shape *polygon, int which) {
    return which + (which >= polygon->axis);
}

static void flatten(const wm_shape *polygon, const double point[3], double flat[3]) {
    flat[0] = point[outline_axis(polygon, 0)];
    flat[1] = point[outline_axis(polygon, 1)];
    flat[2] = 0;
}

static double polygon_distance(const wm_shape *shape, const double point[3], double limit) {
    double flat[3];
    flatten(shape, point, flat);
    return fmax(wm_outline_distance(shape->outline, flat, limit),
                wm_slab_distance(shape, shape->axis, point));
}

static bool is_in_polygon(const wm_shape *shape, const double point[3]) {
    double flat[3];
    flatten(shape, point, flat);
    return wm_shape_bounds_hold(shape, point) && wm_outline_contains(shape->outline, flat);
}

static wm_cover polygon_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_bounds sharp = wm_sharp_box(box, margin);
    wm_bounds flat;
    flatten(shape, sharp.min, flat.min);
    flatten(shape, sharp.max, flat.max);
    return wm_outline_cover(shape->outline, &flat);
}

// A side that is oblique has no width.
static bool side_face(const wm_shape *shape, int axis, size_t index, wm_face *face) {
    if (axis == shape->axis || index >= shape->outline->count)
        return false;
    const int own = axis - (axis > shape->axis);
    const double *from = shape->outline->segments[index].from, *to = shape->outline->segments[index].to;
    *face = (wm_face){from[own], from[own] == to[own] ? fabs(to[1 - own] - from[1 - own]) : 0, false};
    return true;
}

static bool has_square_sides(const wm_shape *shape, int axis) {
    for (size_t index = 0; axis != shape->axis && index < shape->outline->count; index++) {
        const wm_segment *side = &shape->outline->segments[index];
        if (side->from[0] != side->to[0] && side->from[1] != side->to[1])
            return false;
    }
    return true;
}

static void move_in_plane(const wm_shape *polygon, const wm_placement *placement, double flat[2]) {
    double point[3] = {0};
    for (int which = 0; which < 2; which++)
        point[outline_axis(polygon, which)] = flat[which];
    wm_placement_apply(placement, point, point);
    for (int which = 0; which < 2; which++)
        flat[which] = point[outline_axis(polygon, which)];
}

// NOLINTNEXTLINE(misc-no-recursion): a border has none of its own.
static wm_status move_outline(wm_arena *arena, const wm_placement *placement, const wm_shape *shape,
                              const wm_outline **outline) {
    const wm_outline *old = *outline, *border = old->border;
    WM_TRY(border ? move_outline(arena, placement, shape, &border) : WM_OK);
    WM_SCOPED(wm_list_free) wm_segments moved = {0};
    WM_RESERVE(&moved, old->count);
    for (; moved.count < old->count; moved.count++) {
        wm_segment *segment = &moved.items[moved.count];
        *segment = old->segments[moved.count];
        move_in_plane(shape, placement, segment->from);
        move_in_plane(shape, placement, segment->to);
    }
    return wm_outline_make(arena, &moved, old->rule, border, outline);
}

static wm_status move_polygon(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    const int axis = shape->axis;
    if (placement->rotation[axis][axis] != 1)
        return wm_shape_place(arena, placement, shape);
    const double ends[2] = {shape->min[axis] + placement->shift[axis],
                            shape->max[axis] + placement->shift[axis]};
    WM_TRY(move_outline(arena, placement, shape, &shape->outline));
    *shape = wm_polygon_shape(shape->dimensions, shape->outline, axis, ends);
    return WM_OK;
}

wm_shape wm_polygon_shape(int dimensions, const wm_outline *outline, int axis, const double ends[2]) {
    static const wm_shape_type type = {.distance = polygon_distance,
                                       .contains = is_in_polygon,
                                       .cover = polygon_cover,
                                       .inner_face = side_face,
                                       .is_square_to = has_square_sides,
                                       .move = move_polygon};
    wm_shape polygon = {.type = &type,
                        .dimensions = dimensions,
                        .is_surface = outline->rule == WM_FILL_NOTHING,
                        .axis = axis,
                        .outline = outline};
    polygon.is_prism[axis] = true;
    polygon.min[axis] = ends[0];
    polygon.max[axis] = ends[1];
    for (int which = 0; which < 2; which++) {
        polygon.min[outline_axis(&polygon, which)] = outline->bounds.min[which];
        polygon.max[outline_axis(&polygon, which)] = outline->bounds.max[which];
    }
    return polygon;
}
