// Fewer points of a long series, which draw the same line (M4 of Jugel et al. 2014).
#pragma once

#include "engine/util/list.h"

#include <stdbool.h>

typedef struct wm_kept_point {
    size_t index;
    bool after_gap; // no line leads to it
} wm_kept_point;

typedef WM_LIST(wm_kept_point) wm_kept_points;

// `places` ascend, in widths of a strip. Of each strip it keeps the first, lowest, highest and last point, in
// order. A point with a coordinate that is not finite is a gap.
wm_status wm_thin(const double *places, const double *values, size_t count, wm_kept_points *kept);
