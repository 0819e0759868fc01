// A folder of snapshots: STEM_000012.hdf for each time, and STEM.hdf.series, which lists them for ParaView.
// What fits the staging buffer is written while stepping goes on; a file gets its name once it is whole.
#pragma once

#include "engine/core/model.h"
#include "io/files/growing_file.h"
#include "io/hdf5/input_file.h"
#include "io/hdf5/output_file.h"

enum { WM_SNAPSHOT_STAGING_BYTES = 512 << 20, WM_MAX_SNAPSHOT_STEMS = 8, WM_STEM_SIZE = 64 };

typedef struct wm_snapshot_series {
    char stem[WM_STEM_SIZE];
    wm_numbers times; // of its published files
    bool pending;     // the next file is being written
    double pending_time;
    wm_deferred_write job;
    wm_growing_file index; // on the first rank
} wm_snapshot_series;

typedef struct wm_snapshots {
    wm_snapshot_writer writer; // first, so that its calls find the rest; a model takes this
    wm_ranks *ranks;
    const wm_clock *clock;
    const wm_case *description; // if set, each file also says what sampling it alone needs
    wm_path folder;
    size_t staging_bytes; // for each rank
    wm_snapshot_series series[WM_MAX_SNAPSHOT_STEMS];
    size_t series_count;
} wm_snapshots;

// Touches no file.
void wm_snapshots_open(wm_ranks *ranks, const char *folder, const wm_clock *clock, wm_snapshots *snapshots);
// Drops what is still pending. Takes `{0}`.
void wm_snapshots_close(wm_snapshots *snapshots);

// Whether this rank's part of a pending file is still being written.
bool wm_snapshots_are_busy(const wm_snapshots *snapshots);
// Collective. Waits for the pending files and publishes them.
wm_status wm_snapshots_flush(wm_snapshots *snapshots);

// Collective, after a flush: the list of files, for a checkpoint.
wm_status wm_snapshots_save(const wm_snapshots *snapshots, wm_writer *writer);
// `reader` gives the items of `file`.
wm_status wm_snapshots_restore(wm_snapshots *snapshots, const wm_input_hdf5 *file, wm_reader *reader);

// Whether the list holds the snapshot or index of this name.
bool wm_snapshots_lists(const wm_snapshots *snapshots, const char *name);
// On the first rank, after a restore. Replaces the indexes of the list.
wm_status wm_snapshots_write_indexes(wm_snapshots *snapshots);
