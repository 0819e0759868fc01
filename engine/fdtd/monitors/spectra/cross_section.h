// Cross-sections: a power over the intensity of the plane wave in a total-field box.
#pragma once

#include "engine/fdtd/monitors/spectrum.h"

// The only source must be a total-field box, and the probe's own surface must lie around it or within it.
wm_status wm_fdtd_check_against_box(const wm_fdtd_spectrum *spectrum, bool around);
