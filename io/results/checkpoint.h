// A checkpoint: the case with its files, the simulation's state, and under /run what is not state.
#pragma once

#include "engine/core/simulation.h"
#include "io/files/journal.h"
#include "io/results/snapshots.h"
#include "io/results/stored_case.h"

// A checkpoint with a journal names it in this item.
#define WM_JOURNAL_ITEM "run/journal/name"

enum { WM_DAMAGE_SIZE = 512 };

extern const wm_hdf5_format wm_checkpoint_format;

typedef struct wm_checkpoint_parts {
    const wm_stored_case *stored; // only for writing
    wm_simulation *simulation;
    wm_snapshots *snapshots;
    double *step_seconds;
    wm_text *warnings; // each ends in a newline; the same on all ranks
} wm_checkpoint_parts;

typedef struct wm_checkpoint_sizes {
    uint64_t series_bytes; // what grows with the length of the run
    uint64_t other_bytes;
} wm_checkpoint_sizes;

// Collective, after a drain. Leaves the file sealed and synced under the first rank's partial name. The
// series go to the journal, which lies in the same folder, or without one into the file.
wm_status wm_checkpoint_write(const char *path, const wm_checkpoint_parts *parts, wm_journal *journal,
                              wm_checkpoint_sizes *sizes);

typedef struct wm_checkpoint_source {
    wm_reader reader; // first, so that its calls find the rest; it joins the two
    wm_input_hdf5 file;
    wm_journal journal; // with an empty path if there is none
} wm_checkpoint_source;

// Collective. Damage is no failure: `damage` then says what it is, and is otherwise empty. Close the source
// in any case.
wm_status wm_checkpoint_open(wm_ranks *ranks, const char *path, wm_checkpoint_source *source,
                             char damage[WM_DAMAGE_SIZE]);
// Takes `{0}`.
void wm_checkpoint_close(wm_checkpoint_source *source);
// Collective. The simulation has been created from the file's case.
wm_status wm_checkpoint_restore(wm_checkpoint_source *source, const wm_checkpoint_parts *parts);
