#include "engine/geometry/distance.h"

#include "engine/geometry/meshes/mesh.h"
#include "engine/geometry/space/vector.h"

// A surface counts as a plane if it strays from one by less than this share of the box's shortest edge.
static const double flatness = 0.03;

static double slab_distance(const wm_shape *shape, int axis, const double point[3]) {
    return WM_MAX(shape->min[axis] - point[axis], point[axis] - shape->max[axis]);
}

static double box_distance(const wm_shape *shape, const double point[3]) {
    double distance = -INFINITY;
    for (int axis = 0; axis < shape->dimensions; axis++)
        distance = fmax(distance, slab_distance(shape, axis, point));
    return distance;
}

static double sphere_distance(const wm_shape *shape, const double point[3]) {
    double offset[3];
    wm_subtract(point, shape->center, offset);
    offset[2] = shape->dimensions == 3 ? offset[2] : 0;
    return sqrt(wm_dot(offset, offset)) - shape->radius;
}

static double cylinder_distance(const wm_shape *shape, const double point[3]) {
    double span[3], offset[3], across[3];
    wm_subtract(shape->to, shape->from, span);
    wm_subtract(point, shape->from, offset);
    wm_cross(span, offset, across);
    const double length = sqrt(wm_dot(span, span)), along = wm_dot(span, offset) / length;
    return fmax(sqrt(wm_dot(across, across)) / length - shape->radius, fmax(-along, along - length));
}

static double polygon_distance(const wm_shape *shape, const double point[3], double limit) {
    double flat[3];
    wm_outline_point(shape, point, flat);
    return fmax(wm_outline_distance(shape->outline, flat, limit), slab_distance(shape, shape->axis, point));
}

// NOLINTNEXTLINE(misc-no-recursion): shapes are nested a few deep.
double wm_shape_distance(const wm_shape *shape, const double point[3], double limit) {
    switch (shape->kind) {
    case WM_SHAPE_BOX:
        return box_distance(shape, point);
    case WM_SHAPE_SPHERE:
        return sphere_distance(shape, point);
    case WM_SHAPE_CYLINDER:
        return cylinder_distance(shape, point);
    case WM_SHAPE_POLYGON:
        return polygon_distance(shape, point, limit);
    case WM_SHAPE_MESH:
        return wm_mesh_distance(shape->mesh, point, limit);
    case WM_SHAPE_SHELL: {
        const double reach = 1.001 * fmax(shape->inward, shape->outward);
        const double distance = wm_shape_distance(shape->inner, point, limit + reach);
        return WM_MAX(-shape->inward - distance, distance - shape->outward);
    }
    case WM_SHAPE_PLACED: {
        double own[3];
        wm_placement_apply(&shape->to_inner, point, own);
        return wm_shape_distance(shape->inner, own, limit);
    }
    case WM_SHAPE_WHERE:
    case WM_SHAPE_VOXELS:
        break;
    }
    return NAN;
}

bool wm_shape_is_surface(const wm_shape *shape) {
    while (shape->kind == WM_SHAPE_PLACED)
        shape = shape->inner;
    return shape->kind == WM_SHAPE_MESH
               ? shape->mesh->is_surface
               : shape->kind == WM_SHAPE_POLYGON && shape->outline->rule == WM_FILL_NOTHING;
}

// The distance at the centre of a box, and the linear function that best fits it at the corners.
typedef struct survey {
    double at_centre, mean, rises[3]; // each from the centre to a face
    double misfit;
    int corners_inside;
} survey;

static survey survey_box(const wm_shape *shape, const double centre[3], const double half[3], double limit) {
    const int corners = shape->dimensions == 2 ? 4 : 8;
    survey found = {.at_centre = wm_shape_distance(shape, centre, limit)};
    double distances[8];
    for (int corner = 0; corner < corners; corner++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = centre[axis] + (corner >> axis & 1 ? half[axis] : -half[axis]);
        const double distance = distances[corner] = wm_shape_distance(shape, point, limit);
        found.corners_inside += distance < 0;
        found.mean += distance / corners;
        for (int axis = 0; axis < 3 && axis < shape->dimensions; axis++)
            found.rises[axis] += (corner >> axis & 1 ? distance : -distance) / corners;
    }
    found.misfit = fabs(found.mean - found.at_centre);
    for (int corner = 0; corner < corners; corner++) {
        double fitted = found.mean;
        for (int axis = 0; axis < 3; axis++)
            fitted += corner >> axis & 1 ? found.rises[axis] : -found.rises[axis];
        found.misfit = fmax(found.misfit, fabs(distances[corner] - fitted));
    }
    return found;
}

static bool lacks_distance(const wm_shape *shape) {
    return shape->condition || shape->kind == WM_SHAPE_VOXELS ||
           (shape->inner && lacks_distance(shape->inner));
}

bool wm_shape_plane(const wm_shape *shape, const wm_bounds *box, double normal[3], double *depth) {
    if (lacks_distance(shape))
        return false;
    double centre[3], half[3];
    wm_bounds_halve(box, centre, half);
    const double shortest = 2 * fmin(fmin(half[0], half[1]), shape->dimensions == 3 ? half[2] : INFINITY);
    if (shape->dimensions == 2)
        centre[2] = half[2] = 0;
    const double radius = sqrt(wm_dot(half, half));
    const survey found = survey_box(shape, centre, half, 2.5 * radius);
    const bool is_split = found.corners_inside != (found.at_centre >= 0 ? 0 : 1 << shape->dimensions);
    if (!is_split && fabs(found.at_centre) > radius) {
        normal[0] = 1;
        normal[1] = normal[2] = 0;
        *depth = -found.at_centre;
        return true;
    }
    for (int axis = 0; axis < 3; axis++)
        normal[axis] = half[axis] > 0 ? found.rises[axis] / half[axis] : 0;
    const double slope = sqrt(wm_dot(normal, normal));
    if (!(found.misfit < flatness * shortest && fabs(slope - 1) < 0.1))
        return false;
    for (int axis = 0; axis < 3; axis++)
        normal[axis] /= slope;
    // The mean over the box of a quadratic function, which allows for the surface's curvature.
    *depth = -(2 * found.at_centre + found.mean) / (3 * slope);
    // A plane that cuts off no corner is a face between two parts that touch, or a slight bulge.
    const double reach = fabs(normal[0]) * half[0] + fabs(normal[1]) * half[1] + fabs(normal[2]) * half[2];
    return is_split || fabs(*depth) > reach * (1 - 1e-9);
}
