// Asks a shape's type, and answers where that has no callback.
#include "engine/geometry/shape_type.h"

void wm_shape_set_bounds(wm_shape *shape, wm_bounds bounds) {
    for (int axis = 0; axis < 3; axis++) {
        shape->min[axis] = axis < shape->dimensions ? bounds.min[axis] : -INFINITY;
        shape->max[axis] = axis < shape->dimensions ? bounds.max[axis] : INFINITY;
    }
}

wm_shape wm_shape_bounded(wm_shape shape) {
    wm_shape_set_bounds(&shape, shape.type->bounds(&shape, 0));
    return shape;
}

double wm_shape_halve(const wm_shape *shape, const wm_bounds *box, double centre[3], double half[3]) {
    wm_bounds_halve(box, centre, half);
    if (shape->dimensions == 2)
        centre[2] = half[2] = 0;
    return sqrt(wm_dot(half, half));
}

double wm_shape_distance(const wm_shape *shape, const double point[3], double limit) {
    return shape->type->distance(shape, point, limit);
}

bool wm_shape_contains(const wm_shape *shape, const double point[3]) {
    const bool is_inside = shape->type->contains ? shape->type->contains(shape, point)
                                                 : wm_shape_distance(shape, point, INFINITY) < 0;
    return is_inside && (!shape->condition || wm_expression_value(shape->condition, point, 0) != 0);
}

static wm_cover cover_by_distance(const wm_shape *shape, const wm_bounds *box, double margin) {
    double centre[3], half[3];
    const double reach = wm_shape_halve(shape, box, centre, half) + margin;
    const double distance = wm_shape_distance(shape, centre, 2 * reach);
    return distance > reach ? WM_COVER_NONE : distance < -reach ? WM_COVER_ALL : WM_COVER_CUT;
}

wm_cover wm_shape_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    bool is_within = true;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        if (shape->max[axis] <= box->min[axis] || shape->min[axis] >= box->max[axis])
            return WM_COVER_NONE;
        is_within &= shape->min[axis] <= box->min[axis] && shape->max[axis] >= box->max[axis];
    }
    const wm_cover cover = (shape->type->cover ? shape->type->cover : cover_by_distance)(shape, box, margin);
    return cover == WM_COVER_ALL && (!is_within || shape->condition) ? WM_COVER_CUT : cover;
}

double wm_shape_next_face(const wm_shape *shape, int axis, double position) {
    if (shape->type->next_face)
        return shape->type->next_face(shape, axis, position);
    return shape->min[axis] > position   ? shape->min[axis]
           : shape->max[axis] > position ? shape->max[axis]
                                         : INFINITY;
}

bool wm_shape_inner_face(const wm_shape *shape, int axis, size_t index, wm_face *face) {
    return shape->type->inner_face && shape->type->inner_face(shape, axis, index, face);
}

bool wm_shape_is_square_to(const wm_shape *shape, int axis) {
    return !shape->condition &&
           (shape->is_blocky || (shape->type->is_square_to && shape->type->is_square_to(shape, axis)));
}

bool wm_shape_as_rod(const wm_shape *shape, wm_rod *rod) {
    return shape->dimensions == 3 && !shape->condition && shape->type->as_rod &&
           shape->type->as_rod(shape, rod);
}

double wm_shape_thinnest(const wm_shape *shape) {
    double thinnest = shape->thinnest > 0 ? shape->thinnest : INFINITY;
    for (int axis = 0; axis < 3; axis++)
        thinnest = fmin(thinnest, shape->max[axis] - shape->min[axis]);
    return thinnest;
}

wm_status wm_shape_move(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    return (shape->type->move ? shape->type->move : wm_shape_place)(arena, placement, shape);
}

wm_status wm_shape_move_points(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    (void)arena;
    wm_placement_apply(placement, shape->center, shape->center);
    wm_placement_apply(placement, shape->from, shape->from);
    wm_placement_apply(placement, shape->to, shape->to);
    *shape = wm_shape_bounded(*shape);
    return WM_OK;
}
