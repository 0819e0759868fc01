// A wall along the surface of another shape, from `inward` within it to `outward` beyond.
#include "engine/geometry/shape_type.h"

static double shell_distance(const wm_shape *shape, const double point[3], double limit) {
    const double reach = 1.001 * fmax(shape->inward, shape->outward);
    const double distance = wm_shape_distance(shape->inner, point, limit + reach);
    return WM_MAX(-shape->inward - distance, distance - shape->outward);
}

static bool is_in_shell(const wm_shape *shape, const double point[3]) {
    if (!wm_shape_bounds_hold(shape, point))
        return false;
    const double distance =
        wm_shape_distance(shape->inner, point, 1.001 * fmax(shape->inward, shape->outward));
    return distance >= -shape->inward && distance < shape->outward;
}

static wm_cover shell_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const double thickest = fmax(shape->inward, shape->outward);
    // The sharp edges of a wall reach up to sqrt(3) times its thickness from the surface.
    const wm_bounds around = wm_bounds_grown(*box, 1.75 * thickest);
    if (wm_shape_cover(shape->inner, &around, margin) != WM_COVER_CUT)
        return WM_COVER_NONE;
    double centre[3], half[3];
    const double radius = wm_shape_halve(shape, box, centre, half) + margin;
    const double distance = fabs(wm_shape_distance(shape->inner, centre, 2 * (radius + thickest)));
    const wm_cover side = shape->inner->is_surface ? WM_COVER_CUT : wm_shape_cover(shape->inner, box, margin);
    const double inward = side == WM_COVER_NONE ? shape->outward : shape->inward,
                 outward = side == WM_COVER_ALL ? shape->inward : shape->outward;
    if (fmax(distance - radius, 0) >= fmax(inward, outward))
        return WM_COVER_NONE;
    return distance + radius < fmin(inward, outward) ? WM_COVER_ALL : WM_COVER_CUT;
}

static bool wall_face(const wm_shape *shape, int axis, size_t index, wm_face *face) {
    const double position =
        index == 0 ? shape->inner->min[axis] + shape->inward : shape->inner->max[axis] - shape->inward;
    *face = (wm_face){position, INFINITY, true};
    return index < 2;
}

static double next_face(const wm_shape *shape, int axis, double position) {
    const double faces[] = {shape->min[axis], shape->max[axis], shape->inner->min[axis] + shape->inward,
                            shape->inner->max[axis] - shape->inward};
    double next = INFINITY;
    for (size_t face = 0; face < WM_COUNT(faces); face++)
        next = faces[face] > position && faces[face] < next ? faces[face] : next;
    return next;
}

static const wm_shape_type shell = {.distance = shell_distance,
                                    .contains = is_in_shell,
                                    .cover = shell_cover,
                                    .next_face = next_face,
                                    .inner_face = wall_face};

wm_status wm_shape_hollow(wm_arena *arena, double inward, double outward, wm_shape *shape) {
    const wm_shape *inner = NULL;
    WM_COPY(arena, inner, shape, 1);
    *shape = (wm_shape){.type = &shell,
                        .dimensions = inner->dimensions,
                        .is_blocky = inner->is_blocky,
                        .thinnest = inward + outward,
                        .inner = inner,
                        .inward = inward,
                        .outward = outward};
    const double margin = inner->is_surface ? fmax(inward, outward) : outward;
    wm_shape_set_bounds(shape, inner->type->bounds ? inner->type->bounds(inner, margin)
                                                   : wm_bounds_grown(wm_shape_bounds(inner), margin));
    return WM_OK;
}

bool wm_shape_is_hollow(const wm_shape *shape) {
    return shape->type == &shell;
}

double wm_shape_wall_level(const wm_shape *shape, const double point[3]) {
    double own[3] = {point[0], point[1], point[2]};
    for (; shape->inner && shape->type != &shell; shape = shape->inner)
        wm_placement_apply(&shape->to_inner, own, own);
    return shape->inner && !shape->inner->is_surface
               ? wm_shape_distance(shape->inner, own, 1.1 * shape->thinnest)
               : NAN;
}
