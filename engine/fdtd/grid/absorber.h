// The absorbing layers along an axis. Round a domain that is far smaller than the wavelength they begin with
// cells that only stretch: a layer's small errors, in a near field, would outweigh the power that is
// radiated.
#pragma once

#include "engine/fdtd/grid/grid.h"

typedef struct wm_fdtd_absorption {
    double stretch;     // the cell acts as one so many times wider
    double loss, shift; // in 1/s; both 0 where nothing is absorbed
} wm_fdtd_absorption;

// For an axis that has been divided without them, sets `stretched` and `most_stretch`.
wm_status wm_fdtd_plan_stretch(const wm_case *description, wm_fdtd_grid *grid, int direction);
wm_fdtd_absorption wm_fdtd_absorption_at(const wm_fdtd_grid *grid, int direction, double coordinate);
