// A box along the axes, which is its bounds. An infinite one lets a condition alone give the shape.
#include "engine/geometry/shape_type.h"

static double box_distance(const wm_shape *shape, const double point[3], double limit) {
    (void)limit;
    double distance = -INFINITY;
    for (int axis = 0; axis < shape->dimensions; axis++)
        distance = fmax(distance, wm_slab_distance(shape, axis, point));
    return distance;
}

static wm_cover box_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    (void)shape, (void)box, (void)margin;
    return WM_COVER_ALL;
}

static wm_status move_box(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    int zeros = 0;
    for (int entry = 0; entry < 9; entry++)
        zeros += placement->rotation[entry / 3][entry % 3] == 0;
    if (zeros != 6)
        return wm_shape_place(arena, placement, shape);
    const wm_bounds own = wm_shape_bounds(shape);
    wm_shape_set_bounds(shape, wm_placement_bounds(placement, &own));
    return WM_OK;
}

static bool box_as_rod(const wm_shape *shape, wm_rod *rod) {
    double sizes[3];
    wm_subtract(shape->max, shape->min, sizes);
    const int along = sizes[0] >= fmax(sizes[1], sizes[2]) ? 0 : sizes[1] >= sizes[2] ? 1 : 2;
    for (int axis = 0; axis < 3; axis++) {
        const double middle = (shape->min[axis] + shape->max[axis]) / 2;
        rod->ends[0][axis] = axis == along ? shape->min[axis] : middle;
        rod->ends[1][axis] = axis == along ? shape->max[axis] : middle;
    }
    // A flat strip acts as a quarter of its width, and a square bar as 0.59 of it.
    const double first = sizes[(along + 1) % 3], second = sizes[(along + 2) % 3];
    rod->radius = 0.25 * fmax(first, second) + 0.34 * fmin(first, second);
    return isfinite(sizes[along]);
}

wm_shape wm_box_shape(int dimensions, wm_bounds bounds) {
    static const wm_shape_type type = {.distance = box_distance,
                                       .contains = wm_shape_bounds_hold,
                                       .cover = box_cover,
                                       .as_rod = box_as_rod,
                                       .move = move_box};
    wm_shape box = {.type = &type,
                    .dimensions = dimensions,
                    .is_prism = {true, true, true},
                    .is_blocky = true,
                    .is_convex = true};
    wm_shape_set_bounds(&box, bounds);
    return box;
}
