// Checkpoints and snapshots of the SPH model. Collective.
#pragma once

#include "engine/sph/particles/state.h"

wm_status wm_sph_save(wm_sph *sph, wm_writer *writer);
// Restores the control and the numbers, and gives each partition an equal run of the stored particles.
wm_status wm_sph_load(wm_sph *sph, wm_reader *reader);

// Refuses a field that snapshots cannot hold.
wm_status wm_sph_check_snapshot_fields(const wm_sph *sph);
wm_status wm_sph_snapshot(wm_sph *sph, wm_snapshot_writer *writer);
