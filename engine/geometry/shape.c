#include "engine/geometry/shape.h"

#include "engine/geometry/distance.h"
#include "engine/geometry/meshes/mesh.h"
#include "engine/geometry/voxels.h"

static bool is_in_bounds(const wm_shape *shape, const double point[3]) {
    for (int axis = 0; axis < shape->dimensions; axis++)
        if (!(point[axis] >= shape->min[axis] && point[axis] < shape->max[axis]))
            return false;
    return true;
}

static bool is_in_sphere(const wm_shape *shape, const double point[3]) {
    double square = 0;
    for (int axis = 0; axis < shape->dimensions; axis++)
        square += (point[axis] - shape->center[axis]) * (point[axis] - shape->center[axis]);
    return square < shape->radius * shape->radius;
}

static bool is_in_cylinder(const wm_shape *shape, const double point[3]) {
    double along = 0, length_square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double span = shape->to[axis] - shape->from[axis];
        along += span * (point[axis] - shape->from[axis]);
        length_square += span * span;
    }
    if (along < 0 || along >= length_square)
        return false;
    const double share = along / length_square;
    double square = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double offset = point[axis] - shape->from[axis] - share * (shape->to[axis] - shape->from[axis]);
        square += offset * offset;
    }
    return square < shape->radius * shape->radius;
}

static bool is_in_polygon(const wm_shape *shape, const double point[3]) {
    double flat[3];
    wm_outline_point(shape, point, flat);
    return wm_outline_contains(shape->outline, flat);
}

static bool is_in_shell(const wm_shape *shape, const double point[3]) {
    const double distance =
        wm_shape_distance(shape->inner, point, 1.001 * fmax(shape->inward, shape->outward));
    return distance >= -shape->inward && distance < shape->outward;
}

// NOLINTNEXTLINE(misc-no-recursion): shapes are nested a few deep.
static bool is_in_outline(const wm_shape *shape, const double point[3]) {
    switch (shape->kind) {
    case WM_SHAPE_BOX:
        return is_in_bounds(shape, point);
    case WM_SHAPE_SPHERE:
        return is_in_sphere(shape, point);
    case WM_SHAPE_CYLINDER:
        return is_in_cylinder(shape, point);
    case WM_SHAPE_POLYGON:
        return is_in_bounds(shape, point) && is_in_polygon(shape, point);
    case WM_SHAPE_MESH:
        return wm_mesh_contains(shape->mesh, point);
    case WM_SHAPE_VOXELS:
        return wm_voxels_contain(shape->voxels, point);
    case WM_SHAPE_SHELL:
        return is_in_bounds(shape, point) && is_in_shell(shape, point);
    case WM_SHAPE_PLACED: {
        double own[3];
        wm_placement_apply(&shape->to_inner, point, own);
        return wm_shape_contains(shape->inner, own);
    }
    case WM_SHAPE_WHERE:
        break;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
bool wm_shape_contains(const wm_shape *shape, const double point[3]) {
    return is_in_outline(shape, point) &&
           (!shape->condition || wm_expression_value(shape->condition, point, 0) != 0);
}
