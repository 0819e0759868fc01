// The range of a colour scale, which a few stray values do not stretch.
#pragma once

#include "engine/util/list.h"
#include "io/render/annotations.h"

// `{0}` has seen nothing.
typedef struct wm_value_range {
    bool has_values;
    double low, high;       // of nearly all values
    double least, greatest; // of all
} wm_value_range;

// Widens the range for one frame's values. It reorders them, and ignores those that are not finite.
void wm_value_range_add(wm_value_range *range, wm_numbers *values);
// Whether both signs matter.
bool wm_value_range_is_signed(const wm_value_range *range);
// `limits` is NULL, or the user's. A diverging map gets a range that is even about 0.
void wm_colour_scale_set(const wm_value_range *range, const double *limits, wm_colour_map map,
                         wm_colour_scale *scale);
