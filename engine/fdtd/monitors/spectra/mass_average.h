// Averages of absorbed power over cubes of a given mass, one around each point of a box.
#pragma once

#include "engine/fdtd/grid/grid.h"

// `power` and `density` are per unit of volume, on the nodes of `points`. Replaces `power` by that in the
// point's cube over its mass, or by 0 at a point without mass. Cubes end at the faces of the box; if that
// holds less than the mass, the result is NaN.
wm_status wm_fdtd_average_over_mass(const wm_fdtd_grid *grid, const wm_fdtd_box *points, double mass,
                                    const double *density, double *power, wm_arena *arena);
