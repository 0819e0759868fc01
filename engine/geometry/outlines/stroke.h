// The outline of a line that has a width.
#pragma once

#include "engine/geometry/outlines/outline.h"

typedef struct wm_stroke {
    double half_width;
    double extensions[2]; // beyond its first and its last point
    bool has_round_ends;
} wm_stroke;

// Appends one anticlockwise loop, or nothing for a line without area. Corners are mitred up to a right angle,
// and sharper ones are cut off half a width beyond their point. The points are overwritten.
wm_status wm_stroke_outline(const wm_stroke *stroke, double (*points)[2], size_t count,
                            wm_segments *segments);
