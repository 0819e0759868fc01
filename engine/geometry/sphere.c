// A sphere, or in 2-D a circle.
#include "engine/geometry/shape_type.h"

static double sphere_distance(const wm_shape *shape, const double point[3], double limit) {
    (void)limit;
    double offset[3];
    wm_subtract(point, shape->center, offset);
    offset[2] = shape->dimensions == 3 ? offset[2] : 0;
    return sqrt(wm_dot(offset, offset)) - shape->radius;
}

static wm_bounds sphere_bounds(const wm_shape *shape, double margin) {
    return wm_bounds_grown(wm_bounds_grown(wm_bounds_of(shape->center, shape->center), shape->radius),
                           margin);
}

static bool is_in_sphere(const wm_shape *shape, const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < shape->dimensions; axis++)
        square += (point[axis] - shape->center[axis]) * (point[axis] - shape->center[axis]);
    return square < shape->radius * shape->radius;
}

static wm_cover sphere_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    (void)margin;
    double nearest = 0, farthest = 0;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        const double below = shape->center[axis] - box->min[axis],
                     above = box->max[axis] - shape->center[axis];
        const double gap = WM_MIN(WM_MIN(below, above), 0), reach = WM_MAX(below, above);
        nearest += gap * gap;
        farthest += reach * reach;
    }
    const double square = shape->radius * shape->radius;
    return nearest >= square ? WM_COVER_NONE : farthest < square ? WM_COVER_ALL : WM_COVER_CUT;
}

wm_shape wm_sphere_shape(int dimensions, const double center[3], double radius) {
    static const wm_shape_type type = {.distance = sphere_distance,
                                       .bounds = sphere_bounds,
                                       .contains = is_in_sphere,
                                       .cover = sphere_cover,
                                       .plane = wm_round_plane,
                                       .move = wm_shape_move_points};
    return wm_shape_bounded((wm_shape){.type = &type,
                                       .dimensions = dimensions,
                                       .is_convex = true,
                                       .center = {center[0], center[1], center[2]},
                                       .radius = radius});
}
