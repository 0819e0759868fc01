// Bounds, and shapes that are made from others.
#include "engine/geometry/distance.h"
#include "engine/geometry/meshes/mesh.h"
#include "engine/geometry/space/vector.h"
#include "engine/geometry/voxels.h"

#include <stdlib.h>

void wm_shape_set_bounds(wm_shape *shape, wm_bounds bounds) {
    for (int axis = 0; axis < 3; axis++) {
        shape->min[axis] = axis < shape->dimensions ? bounds.min[axis] : -INFINITY;
        shape->max[axis] = axis < shape->dimensions ? bounds.max[axis] : INFINITY;
    }
}

static wm_bounds cylinder_bounds(const wm_shape *shape) {
    wm_bounds bounds;
    double span[3];
    wm_subtract(shape->to, shape->from, span);
    const double length = hypot(span[0], hypot(span[1], span[2]));
    for (int axis = 0; axis < 3; axis++) {
        const double rim = shape->radius * (hypot(span[(axis + 1) % 3], span[(axis + 2) % 3]) / length);
        bounds.min[axis] = fmin(shape->from[axis], shape->to[axis]) - rim;
        bounds.max[axis] = fmax(shape->from[axis], shape->to[axis]) + rim;
    }
    return bounds;
}

void wm_shape_find_bounds(wm_shape *shape) {
    if (shape->kind == WM_SHAPE_SPHERE)
        wm_shape_set_bounds(shape,
                            wm_bounds_grown(wm_bounds_of(shape->center, shape->center), shape->radius));
    if (shape->kind == WM_SHAPE_CYLINDER)
        wm_shape_set_bounds(shape, cylinder_bounds(shape));
    if (shape->kind == WM_SHAPE_MESH)
        wm_shape_set_bounds(shape, shape->mesh->bounds);
    if (shape->kind == WM_SHAPE_VOXELS)
        wm_shape_set_bounds(shape, wm_voxels_bounds(shape->voxels));
    for (int which = 0; shape->kind == WM_SHAPE_POLYGON && which < 2; which++) {
        shape->min[wm_outline_axis(shape, which)] = shape->outline->bounds.min[which];
        shape->max[wm_outline_axis(shape, which)] = shape->outline->bounds.max[which];
    }
}

static wm_bounds placed_bounds(const wm_shape *shape, const wm_placement *placement) {
    const wm_bounds own = wm_bounds_of(shape->min, shape->max);
    if (shape->kind != WM_SHAPE_MESH)
        return wm_placement_bounds(placement, &own);
    wm_bounds bounds = WM_NO_BOUNDS;
    for (size_t index = 0; index < shape->mesh->vertex_count; index++) {
        double vertex[3];
        wm_placement_apply(placement, shape->mesh->vertices[index], vertex);
        wm_bounds_include(&bounds, vertex);
    }
    return bounds;
}

wm_shape wm_shape_placed(const wm_shape *shape, const wm_placement *placement) {
    wm_shape placed = {.kind = WM_SHAPE_PLACED,
                       .dimensions = shape->dimensions,
                       .inner = shape,
                       .to_inner = wm_placement_inverse(placement)};
    wm_shape_set_bounds(&placed, placed_bounds(shape, placement));
    return placed;
}

static wm_status keep_copy(wm_arena *arena, const wm_shape *shape, wm_shape **copy) {
    WM_TAKE(arena, *copy, 1);
    **copy = *shape;
    return WM_OK;
}

static void move_in_plane(const wm_shape *polygon, const wm_placement *placement, double flat[2]) {
    double point[3] = {0};
    for (int which = 0; which < 2; which++)
        point[wm_outline_axis(polygon, which)] = flat[which];
    wm_placement_apply(placement, point, point);
    for (int which = 0; which < 2; which++)
        flat[which] = point[wm_outline_axis(polygon, which)];
}

// NOLINTNEXTLINE(misc-no-recursion): a border has none of its own.
static wm_status move_outline(wm_arena *arena, const wm_placement *placement, const wm_shape *shape,
                              const wm_outline **outline) {
    const wm_outline *old = *outline, *border = old->border;
    WM_TRY(border ? move_outline(arena, placement, shape, &border) : WM_OK);
    wm_segments moved = {0};
    WM_RESERVE(&moved, old->count);
    for (; moved.count < old->count; moved.count++) {
        wm_segment *segment = &moved.items[moved.count];
        *segment = old->segments[moved.count];
        move_in_plane(shape, placement, segment->from);
        move_in_plane(shape, placement, segment->to);
    }
    const wm_status status = wm_outline_make(arena, &moved, old->rule, border, outline);
    free(moved.items);
    return status;
}

static wm_status move_polygon(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    WM_TRY(move_outline(arena, placement, shape, &shape->outline));
    shape->min[shape->axis] += placement->shift[shape->axis];
    shape->max[shape->axis] += placement->shift[shape->axis];
    wm_shape_find_bounds(shape);
    return WM_OK;
}

static wm_status shift_voxels(wm_arena *arena, const double shift[3], wm_shape *shape) {
    wm_voxels *moved = NULL;
    WM_TAKE(arena, moved, 1);
    *moved = *shape->voxels;
    for (int axis = 0; axis < 3; axis++)
        moved->origin[axis] += shift[axis];
    shape->voxels = moved;
    wm_shape_find_bounds(shape);
    return WM_OK;
}

wm_status wm_shape_move(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    const double(*rotation)[3] = placement->rotation;
    int zeros = 0;
    for (int entry = 0; entry < 9; entry++)
        zeros += rotation[entry / 3][entry % 3] == 0;
    if (shape->kind == WM_SHAPE_POLYGON && rotation[shape->axis][shape->axis] == 1)
        return move_polygon(arena, placement, shape);
    if (shape->kind == WM_SHAPE_VOXELS && rotation[0][0] == 1 && rotation[1][1] == 1)
        return shift_voxels(arena, placement->shift, shape);
    if (shape->kind == WM_SHAPE_BOX && zeros == 6) {
        wm_shape_set_bounds(shape, placed_bounds(shape, placement));
    } else if (shape->kind == WM_SHAPE_SPHERE || shape->kind == WM_SHAPE_CYLINDER) {
        wm_placement_apply(placement, shape->center, shape->center);
        wm_placement_apply(placement, shape->from, shape->from);
        wm_placement_apply(placement, shape->to, shape->to);
        wm_shape_find_bounds(shape);
    } else {
        wm_shape *inner = NULL;
        WM_TRY(keep_copy(arena, shape, &inner));
        *shape = wm_shape_placed(inner, placement);
    }
    return WM_OK;
}

// The bounds of all that lies within a distance of the shape.
static wm_bounds grown_bounds(const wm_shape *shape, double distance) {
    if (shape->kind == WM_SHAPE_PLACED && shape->inner->kind != WM_SHAPE_MESH) {
        const wm_placement placement = wm_placement_inverse(&shape->to_inner);
        const wm_bounds own = wm_bounds_grown(wm_bounds_of(shape->inner->min, shape->inner->max), distance);
        return wm_placement_bounds(&placement, &own);
    }
    if (shape->kind != WM_SHAPE_CYLINDER)
        return wm_bounds_grown(wm_bounds_of(shape->min, shape->max), distance);
    wm_shape grown = *shape;
    double span[3];
    wm_subtract(shape->to, shape->from, span);
    grown.radius += distance;
    for (int axis = 0; axis < 3; axis++) {
        grown.from[axis] -= distance * span[axis] / sqrt(wm_dot(span, span));
        grown.to[axis] += distance * span[axis] / sqrt(wm_dot(span, span));
    }
    return cylinder_bounds(&grown);
}

wm_status wm_shape_hollow(wm_arena *arena, double inward, double outward, wm_shape *shape) {
    wm_shape *inner = NULL;
    WM_TRY(keep_copy(arena, shape, &inner));
    *shape = (wm_shape){.kind = WM_SHAPE_SHELL,
                        .dimensions = inner->dimensions,
                        .inner = inner,
                        .inward = inward,
                        .outward = outward};
    wm_shape_set_bounds(shape,
                        grown_bounds(inner, wm_shape_is_surface(inner) ? fmax(inward, outward) : outward));
    return WM_OK;
}
