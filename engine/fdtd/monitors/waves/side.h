// Whether a plane across the incident wave sees what is transmitted or what is reflected.
#pragma once

#include "engine/fdtd/monitors/spectrum.h"

// The way along the normal, 1 or -1, in which waves leave the bodies through the probe's own plane. That is
// away from the first source, unless the plane lies between it and all else.
wm_status wm_fdtd_leaving_way(const wm_fdtd_spectrum *spectrum, int normal, int *way);
