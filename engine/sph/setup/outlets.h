// What leaves through an outlet at the start.
#pragma once

#include "engine/sph/setup/fit/fit.h"

// Whether fluid lies at the side and walls alone bound it there, as in a full pipe. `top` becomes its highest
// point, from the domain's low corner.
bool wm_sph_outlet_runs_full(const wm_sph_fit *fit, int axis, int end, double top[3]);
