// The regions that both models use for fluids and bodies. In 2-D a shape is unbounded along z.
#pragma once

#include "engine/base/expression.h"

typedef enum wm_shape_kind {
    WM_SHAPE_BOX,
    WM_SHAPE_SPHERE, // a circle in 2-D
    WM_SHAPE_CYLINDER,
    WM_SHAPE_POLYGON,
    WM_SHAPE_WHERE
} wm_shape_kind;

typedef struct wm_shape {
    wm_shape_kind kind;
    int dimensions;
    double min[3], max[3];       // the bounding box, which may be infinite; for a box, the box itself
    double center[3];            // sphere
    double radius;               // sphere, cylinder
    double from[3], to[3];       // cylinder: the centres of its ends
    const double (*vertices)[2]; // polygon in (x, y); in 3-D it spans min[2] to max[2]
    size_t vertex_count;
    const wm_expression *condition; // of x, y and z; where given, it also trims any other kind
} wm_shape;

// A box holds its low faces and not its high ones, so that boxes that touch share no point.
bool wm_shape_contains(const wm_shape *shape, const double point[3]);
