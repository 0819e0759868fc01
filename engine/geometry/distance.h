// What the files of the shape module share.
#pragma once

#include "engine/geometry/shape.h"

// The two axes of a polygon's outline.
static inline int wm_outline_axis(const wm_shape *polygon, int which) {
    return which + (which >= polygon->axis);
}

static inline void wm_outline_point(const wm_shape *polygon, const double point[3], double flat[3]) {
    flat[0] = point[wm_outline_axis(polygon, 0)];
    flat[1] = point[wm_outline_axis(polygon, 1)];
    flat[2] = 0;
}

// The distance from the surface, negative inside; but the surfaces at one distance keep the sharp edges of a
// box, a cylinder's ends and a prism's ends. A size beyond `limit` may be given as any size from `limit` on.
// NaN for voxels, and for a condition alone.
double wm_shape_distance(const wm_shape *shape, const double point[3], double limit);
// Whether it is an open surface, which has a back and no inside.
bool wm_shape_is_surface(const wm_shape *shape);
