// Moves rows between partitions: migration at a rebuild, and the halo at every stage. All are collective.
#pragma once

#include "engine/sph/particles/state.h"

// A part's peers are the partitions within `margin` cells of its box, or all of them if `margin` is negative.
wm_status wm_sph_choose_peers(wm_sph *sph, int margin);
// Sends a copy of each row to every peer that should own it or hold it in its halo. Arrivals are appended.
wm_status wm_sph_migrate(wm_sph *sph, int set);
// After sorting. Both ends list the same particles in the same order, so no index needs to travel.
wm_status wm_sph_plan_halo(wm_sph *sph, int set);
// Starts to send the set's written records to the peers' halos, unless they are under way already.
wm_status wm_sph_send_halo(wm_sph *sph, int set);
// Brings the halo that is under way, if any, into the current records. Work queued before overlaps the
// transfer.
wm_status wm_sph_await_halo(wm_sph *sph);
