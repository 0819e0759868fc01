// What a mesh asks of one triangle. Seen from its front, its corners run anticlockwise.
#pragma once

#include "engine/base/shapes/box_tree.h"

typedef struct wm_triangle {
    const double *corners[3];
} wm_triangle;

// The normal, as long as the area is large.
void wm_triangle_area(wm_triangle triangle, double area[3]);
void wm_triangle_centre(wm_triangle triangle, double centre[3]);
bool wm_triangle_meets_box(wm_triangle triangle, const double centre[3], const double half[3]);
wm_gap wm_triangle_gap(wm_triangle triangle, const double point[3]);
// Positive from behind.
double wm_triangle_solid_angle(wm_triangle triangle, const double point[3]);
// 1 if the ray from the point towards +x, up to x = `end`, passes from back to front, -1 for the reverse, and
// otherwise 0. A ray through a shared edge or corner meets exactly one of the triangles there.
int wm_triangle_crossing(wm_triangle triangle, const double point[3], double end);
