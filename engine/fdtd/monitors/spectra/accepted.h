// The power that the sources put in, against which an antenna's gain is counted.
#pragma once

#include "engine/fdtd/monitors/spectrum.h"

// Gives whether it can be known: for ports, for a mode, and for currents within the probe's own surface.
wm_status wm_fdtd_accepted_plan(wm_fdtd_spectrum *spectrum, bool *known);
// Collective. For a signal of amplitude 1, at each frequency; `watts` starts as 0.
wm_status wm_fdtd_accepted_power(const wm_fdtd_spectrum *spectrum, const double complex *drive,
                                 wm_arena *arena, double *watts);
