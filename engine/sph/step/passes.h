// Runs the schedule's passes on all of this rank's partitions. Collective.
#pragma once

#include "engine/sph/particles/state.h"

// Sets the time that expressions see, and packs the numbers for the kernels.
void wm_sph_set_time(wm_sph *sph, double time);
// Runs all passes before the one that advances the fluid, with their halo exchanges. The walls' halo may
// still be under way: whatever reads it before the advance calls wm_sph_await_halo.
wm_status wm_sph_prepare(wm_sph *sph);
// Evaluates the rates of the prepared stage and moves the fluid on to the next.
wm_status wm_sph_advance(wm_sph *sph, const wm_stage *stage, int stage_index, bool ends_step,
                         double step_size);
// Publishes the load on each wet wall particle of the prepared stage.
wm_status wm_sph_find_loads(wm_sph *sph);
