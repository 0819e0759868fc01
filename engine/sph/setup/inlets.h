// What enters through an inlet that bodies border on.
#pragma once

#include "engine/sph/setup/fit/fit.h"

// The flow through the opening that the bodies leave, over that through the whole cells which hold the
// inlet's lines of particles.
double wm_sph_inlet_share(const wm_sph_fit *fit, int axis, int end);
