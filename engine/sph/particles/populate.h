// Puts the initial particles on the devices. Each partition makes its own share, columns dealt out in turn.
#pragma once

#include "engine/sph/particles/state.h"

wm_status wm_sph_populate(wm_sph *sph);
