// The cells of an automatic grid at the edges of flat conductors, where the field is singular. On the grid a
// sheet acts as if it reached sqrt(width^2 + height^2) / 4 of a cell beyond its last node, so that node is
// put as far inside the true edge. Where that cannot be, the cells at the edge are much finer instead.
#pragma once

#include "engine/case/fdtd.h"
#include "engine/fdtd/grid/lines.h"

// Which line stays where two are too close. What snaps to the nodes comes before what is smoothed.
enum {
    WM_FDTD_GIVEN_LINE,
    WM_FDTD_EDGE_LINE,
    WM_FDTD_CIRCUIT_LINE,
    WM_FDTD_CONDUCTOR_FACE,
    WM_FDTD_OTHER_FACE,
    WM_FDTD_THIN_BODY
};

// Follows all other demands and wishes along the axis. `conducts` tells for each of the scene's bodies.
wm_status wm_fdtd_resolve_edges(const wm_case *description, const bool *conducts, int axis,
                                wm_fdtd_division *division);
