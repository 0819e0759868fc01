// Another shape, turned and shifted.
#include "engine/geometry/shape_type.h"

static double placed_distance(const wm_shape *shape, const double point[3], double limit) {
    double own[3];
    wm_placement_apply(&shape->to_inner, point, own);
    return wm_shape_distance(shape->inner, own, limit);
}

// A mesh's distance rounds its edges, which then reach no farther when they are turned.
static wm_bounds turned_bounds(const wm_shape *shape, double margin) {
    if (shape->inner->mesh)
        return wm_bounds_grown(wm_shape_bounds(shape), margin);
    const wm_placement placement = wm_placement_inverse(&shape->to_inner);
    const wm_bounds own = wm_bounds_grown(wm_shape_bounds(shape->inner), margin);
    return wm_placement_bounds(&placement, &own);
}

static bool is_in_placed(const wm_shape *shape, const double point[3]) {
    double own[3];
    wm_placement_apply(&shape->to_inner, point, own);
    return wm_shape_contains(shape->inner, own);
}

static wm_cover placed_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_bounds sharp = wm_sharp_box(box, margin), own = wm_placement_bounds(&shape->to_inner, &sharp);
    return wm_shape_cover(shape->inner, &own, 2 * margin);
}

static bool placed_as_rod(const wm_shape *shape, wm_rod *rod) {
    const wm_placement placement = wm_placement_inverse(&shape->to_inner);
    const bool is_rod = wm_shape_as_rod(shape->inner, rod);
    for (int end = 0; is_rod && end < 2; end++)
        wm_placement_apply(&placement, rod->ends[end], rod->ends[end]);
    return is_rod;
}

wm_shape wm_shape_placed(const wm_shape *shape, const wm_placement *placement) {
    static const wm_shape_type type = {.distance = placed_distance,
                                       .bounds = turned_bounds,
                                       .contains = is_in_placed,
                                       .cover = placed_cover,
                                       .as_rod = placed_as_rod};
    wm_shape placed = {.type = &type,
                       .dimensions = shape->dimensions,
                       .is_stepped = shape->is_stepped || shape->condition,
                       .is_convex = shape->is_convex && !shape->condition,
                       .is_surface = shape->is_surface,
                       .thinnest = wm_shape_thinnest(shape),
                       .inner = shape,
                       .to_inner = wm_placement_inverse(placement)};
    const wm_bounds own = wm_shape_bounds(shape);
    wm_shape_set_bounds(&placed, shape->type->placed_bounds ? shape->type->placed_bounds(shape, placement)
                                                            : wm_placement_bounds(placement, &own));
    return placed;
}

wm_status wm_shape_place(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    const wm_shape *inner = NULL;
    WM_COPY(arena, inner, shape, 1);
    *shape = wm_shape_placed(inner, placement);
    return WM_OK;
}
