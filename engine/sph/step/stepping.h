// Steps the model. Between steps the state is always prepared: halos and walls are up to date. Collective.
#pragma once

#include "engine/sph/particles/state.h"

// After the first distribution: derives what the initial state leaves out, and plans the first step.
wm_status wm_sph_begin(wm_sph *sph);
wm_status wm_sph_step(wm_sph *sph);
