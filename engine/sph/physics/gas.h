// Keeps the cells and the lists fit for a gas, whose smoothing lengths change.
#pragma once

#include "engine/sph/particles/state.h"

// Sizes the cells for this widest smoothing length. The particles must then be distributed.
void wm_sph_resize_cells(wm_sph *sph, double widest);
// Queues the check that the lists still cover every kernel, those of the halo too.
wm_status wm_sph_drop_outgrown_lists(wm_sph_part *part);
