// How a shape covers a box, and where its flat faces are.
#include "engine/geometry/distance.h"
#include "engine/geometry/meshes/mesh.h"
#include "engine/geometry/space/vector.h"
#include "engine/geometry/voxels.h"

// A sharp test needs only this share of the margin, against rounding.
static const double sharp_share = 1e-7;

static wm_cover sphere_cover(const wm_shape *shape, const wm_bounds *box) {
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

static wm_cover cylinder_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    double centre[3], half[3], span[3];
    wm_bounds_halve(box, centre, half);
    wm_subtract(centre, shape->from, centre);
    wm_subtract(shape->to, shape->from, span);
    const double length = wm_dot(span, span), along = wm_dot(span, centre);
    const double along_reach = fabs(span[0]) * half[0] + fabs(span[1]) * half[1] + fabs(span[2]) * half[2];
    const double distance = sqrt(fmax(wm_dot(centre, centre) - along * along / length, 0));
    const double reach = sqrt(wm_dot(half, half)) + margin;
    if (distance - reach > shape->radius || along + along_reach < 0 || along - along_reach > length)
        return WM_COVER_NONE;
    return distance + reach < shape->radius && along - along_reach > 0 && along + along_reach < length
               ? WM_COVER_ALL
               : WM_COVER_CUT;
}

static wm_cover polygon_cover(const wm_shape *shape, const wm_bounds *box) {
    wm_bounds flat;
    wm_outline_point(shape, box->min, flat.min);
    wm_outline_point(shape, box->max, flat.max);
    return wm_outline_cover(shape->outline, &flat);
}

// NOLINTNEXTLINE(misc-no-recursion): shapes are nested a few deep.
static wm_cover shell_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const double thickest = fmax(shape->inward, shape->outward);
    // The sharp edges of a wall reach up to sqrt(3) times its thickness from the surface.
    const wm_bounds around = wm_bounds_grown(*box, 1.75 * thickest);
    if (wm_shape_cover(shape->inner, &around, margin) != WM_COVER_CUT)
        return WM_COVER_NONE;
    double centre[3], half[3];
    wm_bounds_halve(box, centre, half);
    if (shape->dimensions == 2)
        centre[2] = half[2] = 0;
    const double radius = sqrt(wm_dot(half, half)) + margin;
    const double distance = fabs(wm_shape_distance(shape->inner, centre, 2 * (radius + thickest)));
    const wm_cover side =
        wm_shape_is_surface(shape->inner) ? WM_COVER_CUT : wm_shape_cover(shape->inner, box, margin);
    const double inward = side == WM_COVER_NONE ? shape->outward : shape->inward,
                 outward = side == WM_COVER_ALL ? shape->inward : shape->outward;
    if (fmax(distance - radius, 0) >= fmax(inward, outward))
        return WM_COVER_NONE;
    return distance + radius < fmin(inward, outward) ? WM_COVER_ALL : WM_COVER_CUT;
}

// NOLINTNEXTLINE(misc-no-recursion)
static wm_cover outline_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_bounds grown = wm_bounds_grown(*box, sharp_share * margin);
    switch (shape->kind) {
    case WM_SHAPE_BOX:
        return WM_COVER_ALL;
    case WM_SHAPE_SPHERE:
        return sphere_cover(shape, box);
    case WM_SHAPE_CYLINDER:
        return cylinder_cover(shape, box, margin);
    case WM_SHAPE_POLYGON:
        return polygon_cover(shape, &grown);
    case WM_SHAPE_MESH:
        return wm_mesh_cover(shape->mesh, &grown);
    case WM_SHAPE_VOXELS:
        return wm_voxels_cover(shape->voxels, box);
    case WM_SHAPE_SHELL:
        return shell_cover(shape, box, margin);
    case WM_SHAPE_PLACED: {
        const wm_bounds own = wm_placement_bounds(&shape->to_inner, &grown);
        return wm_shape_cover(shape->inner, &own, 2 * margin);
    }
    case WM_SHAPE_WHERE:
        break;
    }
    return WM_COVER_CUT;
}

// NOLINTNEXTLINE(misc-no-recursion)
wm_cover wm_shape_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    bool is_within = true;
    for (int axis = 0; axis < shape->dimensions; axis++) {
        if (shape->max[axis] <= box->min[axis] || shape->min[axis] >= box->max[axis])
            return WM_COVER_NONE;
        is_within &= shape->min[axis] <= box->min[axis] && shape->max[axis] >= box->max[axis];
    }
    const wm_cover cover = outline_cover(shape, box, margin);
    return cover == WM_COVER_ALL && (!is_within || shape->condition) ? WM_COVER_CUT : cover;
}

bool wm_shape_is_blocky(const wm_shape *shape) {
    const wm_shape *solid = shape->kind == WM_SHAPE_SHELL ? shape->inner : shape;
    return !shape->condition && (solid->kind == WM_SHAPE_BOX || solid->kind == WM_SHAPE_VOXELS);
}

double wm_shape_next_face(const wm_shape *shape, int axis, double position) {
    if (shape->kind == WM_SHAPE_VOXELS)
        return wm_voxels_next_face(shape->voxels, axis, position);
    double faces[4] = {shape->min[axis], shape->max[axis], INFINITY, INFINITY}, next = INFINITY;
    if (shape->kind == WM_SHAPE_SHELL) {
        faces[2] = shape->inner->min[axis] + shape->inward;
        faces[3] = shape->inner->max[axis] - shape->inward;
    }
    for (size_t face = 0; face < WM_COUNT(faces); face++)
        next = faces[face] > position && faces[face] < next ? faces[face] : next;
    return next;
}
