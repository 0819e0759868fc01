// Curved surfaces of a metal whose permittivity is negative. An edge with a little of it is a weak link to a
// node outside, and the two resonate with the dielectric at a frequency where the true surface does not. So
// only edges between the metal's own nodes hold any, and they gather what the others would have had.
#pragma once

#include "engine/fdtd/materials/trace.h"

// The most metal that an edge takes, in whole cells. The time step allows for it.
#define WM_FDTD_MOST_GATHERED 2.0

// The fill of the edge at `centre`, where the overlay has one surface with such a metal on one side. It is
// NaN where that surface is no oblique plane. `*metal` becomes that solid.
double wm_fdtd_gathered_fill(const wm_fdtd_view *view, int axis, wm_point centre, int *metal);
