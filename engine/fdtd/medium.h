// A partition's materials on the device: coefficients, and poles with their state.
#pragma once

#include "engine/fdtd/part.h"

wm_status wm_fdtd_medium_lay(wm_fdtd_part *part);
// Queued. It follows the update of E and the electric currents.
wm_status wm_fdtd_advance_poles(const wm_fdtd_part *part);
