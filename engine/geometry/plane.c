// The plane that stands for a shape's surface within a small box.
#include "engine/geometry/shape_type.h"

// A surface counts as a plane if it strays from one by less than this share of the box's shortest edge.
static const double flatness = 0.03;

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

bool wm_shape_plane(const wm_shape *shape, const wm_bounds *box, double least, double normal[3],
                    double *depth) {
    if (shape->condition || shape->is_blocky || shape->is_stepped)
        return false;
    if (shape->type->plane)
        return shape->type->plane(shape, box, least, normal, depth);
    double centre[3], half[3];
    const double radius = wm_shape_halve(shape, box, centre, half);
    const double shortest = 2 * fmin(fmin(half[0], half[1]), shape->dimensions == 3 ? half[2] : INFINITY);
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

bool wm_round_plane(const wm_shape *shape, const wm_bounds *box, double least, double normal[3],
                    double *depth) {
    double line[3], size[3] = {0}, outward[3] = {0}, along_reach = 0, sag = 0;
    wm_subtract(shape->to, shape->from, line);
    const double length = wm_dot(line, line), *origin = length > 0 ? shape->from : shape->center;
    for (int axis = 0; axis < 3 && axis < shape->dimensions; axis++) {
        size[axis] = box->max[axis] - box->min[axis];
        outward[axis] = box->min[axis] + size[axis] / 2 - origin[axis];
        along_reach += fabs(line[axis]) * size[axis] / 2;
    }
    const double along = wm_dot(line, outward);
    if (shape->radius < least || along < along_reach || along > length - along_reach)
        return false;
    for (int axis = 0; length > 0 && axis < 3; axis++)
        outward[axis] -= line[axis] * along / length;
    const double distance = sqrt(wm_dot(outward, outward));
    for (int axis = 0; axis < 3; axis++) {
        normal[axis] = outward[axis] / distance;
        const double curving =
            1 - normal[axis] * normal[axis] - (length > 0 ? line[axis] * line[axis] / length : 0);
        sag += curving * size[axis] * size[axis] / (24 * shape->radius);
    }
    *depth = shape->radius - sag - distance;
    return true;
}
