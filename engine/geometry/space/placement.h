// A rotation about the origin, followed by a shift.
#pragma once

#include "engine/geometry/space/bounds.h"

typedef struct wm_placement {
    double rotation[3][3], shift[3];
} wm_placement;

#define WM_IN_PLACE ((wm_placement){.rotation = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

// Adds a right-handed turn about the line along a unit vector through `pivot`. Quarter turns are exact.
void wm_placement_turn(wm_placement *placement, const double axis[3], double angle, const double pivot[3]);
void wm_placement_apply(const wm_placement *placement, const double point[3], double placed[3]);
wm_placement wm_placement_inverse(const wm_placement *placement);
// The bounds of a placed box, which may be infinite.
wm_bounds wm_placement_bounds(const wm_placement *placement, const wm_bounds *box);
