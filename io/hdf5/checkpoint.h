// A checkpoint: the case with its files, the simulation's state, and under /run what is not state.
#pragma once

#include "engine/core/simulation.h"
#include "io/hdf5/snapshots.h"
#include "io/hdf5/stored_case.h"

extern const wm_hdf5_format wm_checkpoint_format;

typedef struct wm_checkpoint_parts {
    const wm_stored_case *stored; // only for writing
    wm_simulation *simulation;
    wm_snapshots *snapshots;
    double *step_seconds;
    wm_text *warnings; // each ends in a newline; the same on all ranks
} wm_checkpoint_parts;

// Collective, after a drain. Leaves the file sealed and synced under its partial name.
wm_status wm_checkpoint_write(const char *path, const wm_checkpoint_parts *parts);
// Collective. The simulation has been created from the file's case.
wm_status wm_checkpoint_restore(wm_input_hdf5 *file, const wm_checkpoint_parts *parts);
