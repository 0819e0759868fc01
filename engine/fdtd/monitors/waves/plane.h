// A plane of nodes in one clear material, on which the fields stand for the waves that leave it.
#pragma once

#include "engine/fdtd/materials/surroundings.h"
#include "engine/fdtd/monitors/spectrum.h"

// A mirror turns the grid's periodic sides into walls.
static inline bool wm_fdtd_repeats(const wm_fdtd_plan *plan, int axis) {
    return plan->fdtd->sides[axis][0] == WM_FDTD_PERIODIC;
}

// Lays the probe's own surface on the nodes nearest to its plane, which must be clear of a wave's start.
wm_status wm_fdtd_plane_lay(wm_fdtd_spectrum *spectrum, int normal);
// Adds what lies beside the plane `node`, within the span along the other axes.
wm_status wm_fdtd_plane_survey(const wm_fdtd_plan *plan, const wm_fdtd_span *span, int normal, int node,
                               wm_fdtd_surroundings *found);
