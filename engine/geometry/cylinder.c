// A cylinder between the centres of its ends, `from` and `to`.
#include "engine/geometry/shape_type.h"

static double cylinder_distance(const wm_shape *shape, const double point[3], double limit) {
    (void)limit;
    double span[3], offset[3], across[3];
    wm_subtract(shape->to, shape->from, span);
    wm_subtract(point, shape->from, offset);
    wm_cross(span, offset, across);
    const double length = sqrt(wm_dot(span, span)), along = wm_dot(span, offset) / length;
    const double beside = sqrt(wm_dot(across, across)) / length - shape->radius,
                 beyond = WM_MAX(-along, along - length);
    return WM_MAX(beside, beyond);
}

static wm_bounds cylinder_bounds(const wm_shape *shape, double margin) {
    wm_bounds bounds;
    double span[3], from[3], to[3];
    wm_subtract(shape->to, shape->from, span);
    for (int axis = 0; axis < 3; axis++) {
        const double beyond = margin > 0 ? margin * span[axis] / sqrt(wm_dot(span, span)) : 0;
        from[axis] = shape->from[axis] - beyond;
        to[axis] = shape->to[axis] + beyond;
    }
    wm_subtract(to, from, span);
    const double length = hypot(span[0], hypot(span[1], span[2]));
    for (int axis = 0; axis < 3; axis++) {
        const double rim =
            (shape->radius + margin) * (hypot(span[(axis + 1) % 3], span[(axis + 2) % 3]) / length);
        bounds.min[axis] = fmin(from[axis], to[axis]) - rim;
        bounds.max[axis] = fmax(from[axis], to[axis]) + rim;
    }
    return bounds;
}

static bool is_in_cylinder(const wm_shape *shape, const double point[3]) {
    double span[3], offset[3];
    wm_subtract(shape->to, shape->from, span);
    wm_subtract(point, shape->from, offset);
    const double along = wm_dot(span, offset), length_square = wm_dot(span, span);
    if (along < 0 || along >= length_square)
        return false;
    for (int axis = 0; axis < 3; axis++)
        offset[axis] -= along / length_square * span[axis];
    return wm_dot(offset, offset) < shape->radius * shape->radius;
}

static wm_cover cylinder_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    double centre[3], half[3], span[3];
    wm_bounds_halve(box, centre, half);
    wm_subtract(centre, shape->from, centre);
    wm_subtract(shape->to, shape->from, span);
    const double length = wm_dot(span, span), along = wm_dot(span, centre);
    const double parts[3] = {fabs(span[0]) * half[0], fabs(span[1]) * half[1], fabs(span[2]) * half[2]},
                 along_reach = parts[0] + parts[1] + parts[2],
                 longest = WM_MAX(parts[0], WM_MAX(parts[1], parts[2])),
                 least_along = WM_MAX(2 * longest - along_reach, 0);
    const double distance = sqrt(fmax(wm_dot(centre, centre) - along * along / length, 0));
    // No corner is further across the axis than this.
    const double reach =
        sqrt(fmax(wm_dot(half, half) - 0.999 * least_along * least_along / length, 0)) + margin;
    if (distance - reach > shape->radius || along + along_reach < 0 || along - along_reach > length)
        return WM_COVER_NONE;
    return distance + reach < shape->radius && along - along_reach > 0 && along + along_reach < length
               ? WM_COVER_ALL
               : WM_COVER_CUT;
}

static bool lies_along(const wm_shape *shape, int axis) {
    const int next = (axis + 1) % 3, last = (axis + 2) % 3;
    return shape->from[next] == shape->to[next] && shape->from[last] == shape->to[last];
}

static bool cylinder_as_rod(const wm_shape *shape, wm_rod *rod) {
    *rod = (wm_rod){
        {{shape->from[0], shape->from[1], shape->from[2]}, {shape->to[0], shape->to[1], shape->to[2]}},
        shape->radius};
    return true;
}

wm_shape wm_cylinder_shape(int dimensions, const double from[3], const double to[3], double radius) {
    static const wm_shape_type type = {.distance = cylinder_distance,
                                       .bounds = cylinder_bounds,
                                       .contains = is_in_cylinder,
                                       .cover = cylinder_cover,
                                       .plane = wm_round_plane,
                                       .is_square_to = lies_along,
                                       .as_rod = cylinder_as_rod,
                                       .move = wm_shape_move_points};
    double span[3];
    wm_subtract(to, from, span);
    return wm_shape_bounded((wm_shape){.type = &type,
                                       .dimensions = dimensions,
                                       .is_convex = true,
                                       .thinnest = fmin(radius, sqrt(wm_dot(span, span))),
                                       .radius = radius,
                                       .from = {from[0], from[1], from[2]},
                                       .to = {to[0], to[1], to[2]}});
}
