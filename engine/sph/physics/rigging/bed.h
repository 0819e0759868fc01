// What a line can rest on: the domain's walls, and the fixed bodies.
#pragma once

#include "engine/case/sph.h"

enum { WM_MOST_BED_PLANES = 3 };

// A point x is clear of it by normal . x - level.
typedef struct wm_bed_plane {
    double normal[3], level;
} wm_bed_plane;

// Gives the number of the nearest surfaces within `reach` of the place. Those of bodies are moved out by
// `radius`, or by more than `give` where a node that sinks in so far could fall through.
int wm_bed_near(const wm_case *description, const double place[3], double reach, double radius, double give,
                wm_bed_plane planes[WM_MOST_BED_PLANES]);
// The fixed body that holds the place and all within `depth` of it along the axes, or else NULL.
const wm_sph_body *wm_bed_around(const wm_case *description, const double place[3], double depth);
// Moves a place that lies in fixed bodies along `up` to their surface, if that is within the domain.
void wm_bed_lift(const wm_case *description, double place[3], const double up[3]);
// Takes a place into the domain along its periodic axes.
void wm_bed_wrap(const wm_case *description, const double place[3], double wrapped[3]);
