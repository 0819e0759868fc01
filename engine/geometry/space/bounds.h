// Boxes along the axes.
#pragma once

#include "engine/util/numbers.h"

#include <math.h>

typedef struct wm_bounds {
    double min[3], max[3];
} wm_bounds;

// How a shape covers a box.
typedef enum wm_cover { WM_COVER_NONE, WM_COVER_CUT, WM_COVER_ALL } wm_cover;

#define WM_NO_BOUNDS ((wm_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline wm_bounds wm_bounds_of(const double min[3], const double max[3]) {
    return (wm_bounds){{min[0], min[1], min[2]}, {max[0], max[1], max[2]}};
}

static inline void wm_bounds_include(wm_bounds *bounds, const double point[3]) {
    for (int axis = 0; axis < 3; axis++) {
        bounds->min[axis] = WM_MIN(bounds->min[axis], point[axis]);
        bounds->max[axis] = WM_MAX(bounds->max[axis], point[axis]);
    }
}

static inline void wm_bounds_unite(wm_bounds *bounds, const wm_bounds *other) {
    wm_bounds_include(bounds, other->min);
    wm_bounds_include(bounds, other->max);
}

static inline wm_bounds wm_bounds_grown(wm_bounds bounds, double margin) {
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] -= margin;
        bounds.max[axis] += margin;
    }
    return bounds;
}

// Touching counts.
static inline bool wm_bounds_meet(const wm_bounds *first, const wm_bounds *second) {
    return first->min[1] <= second->max[1] && first->max[1] >= second->min[1] &&
           first->min[2] <= second->max[2] && first->max[2] >= second->min[2] &&
           first->min[0] <= second->max[0] && first->max[0] >= second->min[0];
}

// Gives the centre and half of each edge.
static inline void wm_bounds_halve(const wm_bounds *bounds, double centre[3], double half[3]) {
    for (int axis = 0; axis < 3; axis++) {
        half[axis] = (bounds->max[axis] - bounds->min[axis]) / 2;
        centre[axis] = bounds->min[axis] + half[axis];
    }
}

static inline int wm_bounds_longest_axis(const wm_bounds *bounds) {
    int longest = 0;
    for (int axis = 1; axis < 3; axis++)
        if (bounds->max[axis] - bounds->min[axis] > bounds->max[longest] - bounds->min[longest])
            longest = axis;
    return longest;
}

static inline double wm_bounds_longest_edge(const wm_bounds *bounds) {
    const int axis = wm_bounds_longest_axis(bounds);
    return bounds->max[axis] - bounds->min[axis];
}

// Faces that lie within this distance are taken to touch, as files round their coordinates.
static inline double wm_bounds_seam(const wm_bounds *bounds) {
    return 2e-6 * wm_bounds_longest_edge(bounds);
}

typedef struct wm_point {
    double at[3];
} wm_point;

static inline wm_point wm_point_between(const double start[3], const double end[3], double share) {
    wm_point point;
    for (int axis = 0; axis < 3; axis++)
        point.at[axis] = start[axis] + share * (end[axis] - start[axis]);
    return point;
}

// Less than two seams away, in a direction that faces are unlikely to lie in.
static inline wm_point wm_point_beside(const double point[3], double seam) {
    return (wm_point){{point[0] + 0.53 * seam, point[1] + 1.87 * seam, point[2] + 1.09 * seam}};
}
