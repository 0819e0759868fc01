// A casing: a block with a blind bore, whose mouth is the section of a shape by a plane.
#pragma once

#include "engine/geometry/shape.h"

// Its own coordinates are across the mouth, up it, and out of the bore; in 2-D the second is along z.
typedef struct wm_casing {
    wm_placement frame; // from those to the case's
    double depth, wall; // of the bore, and the least thickness around it
    // wm_casing_cut finds the rest.
    wm_placement to_own;
    wm_bounds mouth; // in its own coordinates
    const struct wm_outline *outline;
} wm_casing;

// The frame of a plane through `center`. `normal` has the length 1.
wm_placement wm_casing_frame(int dimensions, const double center[3], const double normal[3]);
// Finds the mouth from samples `step` apart: the part of the section that lies in the domain, and that none
// of the `solids` stands before. Its `outline` stays NULL if there is none.
wm_status wm_casing_cut(wm_arena *arena, const wm_shape *shape, const wm_bounds *domain,
                        const wm_shape *solids, size_t solid_count, double step, wm_casing *casing);
// These two point to the casing. The second takes the bore out of a solid that is in its way.
wm_status wm_casing_make(wm_arena *arena, int dimensions, const wm_bounds *domain, const wm_casing *casing,
                         wm_shape *shape);
wm_status wm_casing_pierce(wm_arena *arena, const wm_casing *casing, double step, wm_shape *solid);
