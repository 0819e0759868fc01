// What a mesh asks of one triangle. Seen from its front, its corners run anticlockwise.
#pragma once

#include "engine/geometry/space/box_tree.h"
#include "engine/geometry/space/vector.h"

typedef struct wm_triangle {
    const double *corners[3];
} wm_triangle;

// The normal, as long as the area is large.
static inline void wm_triangle_area(wm_triangle triangle, double area[3]) {
    double first[3], second[3];
    wm_subtract(triangle.corners[1], triangle.corners[0], first);
    wm_subtract(triangle.corners[2], triangle.corners[0], second);
    wm_cross(first, second, area);
    for (int axis = 0; axis < 3; axis++)
        area[axis] /= 2;
}

static inline wm_bounds wm_triangle_bounds(wm_triangle triangle) {
    wm_bounds bounds = wm_bounds_of(triangle.corners[0], triangle.corners[0]);
    wm_bounds_include(&bounds, triangle.corners[1]);
    wm_bounds_include(&bounds, triangle.corners[2]);
    return bounds;
}

void wm_triangle_centre(wm_triangle triangle, double centre[3]);
bool wm_triangle_meets_box(wm_triangle triangle, const double centre[3], const double half[3]);
wm_gap wm_triangle_gap(wm_triangle triangle, const double point[3], double most);
// Positive from behind.
double wm_triangle_solid_angle(wm_triangle triangle, const double point[3]);
// 1 if the ray from the point towards +x, up to x = `end`, passes from back to front, -1 for the reverse, and
// otherwise 0. A ray through a shared edge or corner meets exactly one of the triangles there.
int wm_triangle_crossing(wm_triangle triangle, const double point[3], double end);
