// The probes of an SPH case. Samples gather on the devices, and reach the tables in batches.
#pragma once

#include "engine/sph/particles/state.h"

// Adds their tables and places their sites. No device work.
wm_status wm_sph_probes_plan(wm_sph *sph);
wm_status wm_sph_probes_open(wm_sph *sph);
// Collective. Queues the samples that are due.
wm_status wm_sph_probes_sample(wm_sph *sph);
// Collective. Waits for the queued samples and appends them to the tables.
wm_status wm_sph_probes_collect(wm_sph *sph);
