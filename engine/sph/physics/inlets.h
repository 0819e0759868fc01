// Births at the inlets. They happen only in rebuilds.
#pragma once

#include "engine/sph/particles/state.h"

// Collective. Appends a new row for each particle that has left an inlet's buffer, and gives their number.
wm_status wm_sph_admit(wm_sph *sph, int64_t *admitted);
