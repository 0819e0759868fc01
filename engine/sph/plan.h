// Checks a case and decides all that needs no device work.
#pragma once

#include "engine/sph/particles/state.h"

// Collective.
wm_status wm_sph_plan(wm_sph *sph);
// The decisions, for `wavemote check`.
wm_status wm_sph_describe(void *model, wm_text *text);
