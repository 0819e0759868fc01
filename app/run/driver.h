// What the parts of the run driver share. All calls are collective.
#pragma once

#include "app/run/folder.h"
#include "app/run/run.h"
#include "io/results/checkpoint.h"

typedef struct wm_driver {
    const wm_run_request *request;
    const wm_partitions *partitions;
    wm_ranks *ranks;
    bool is_first;
    wm_run_folder folder;
    bool owns_folder; // from here on a failure is recorded in it

    wm_arena arena;
    wm_stored_case stored;
    const wm_case *description;
    wm_case *own_description;    // if the driver has read it
    wm_checkpoint_source source; // the checkpoint to start from, until it has been read
    bool is_resumed, has_damaged_checkpoints;
    bool starts_again; // an earlier run of the case has left no checkpoint to go on from

    wm_simulation simulation;
    wm_snapshots snapshots;
    wm_summary summary;
    wm_text saved_warnings; // as in the checkpoint last read or written
    bool was_finished;
    char reason[WM_END_REASON_SIZE];

    wm_growing_file *probe_files;            // on the first rank, one for each table
    double results_written, results_seconds; // when results.h5 was last written, and how long that took

    int64_t checkpoint_step;    // of checkpoint.h5 if it is sound, or -1
    wm_path checkpoint_journal; // that of the last sound checkpoint, or empty
    wm_checkpoint_sizes checkpoint_sizes;
    wm_journal journals[2];
    double checkpoint_seconds; // the longest that one has taken, or 0
} wm_driver;

// origin.c: decides between starting, continuing and doing nothing, and settles the case. It changes no
// result.
wm_status wm_driver_find_origin(wm_driver *run);
wm_status wm_driver_refuse_results(const wm_driver *run);

// loop.c: steps until the run finishes or stops, and sets the summary's state and reason.
wm_status wm_driver_loop(wm_driver *run);

// All that follow come after a drain. An interim write is one that the run goes on from.
// take_folder.c: refuses unless the output can be written without loss, and removes what it replaces.
wm_status wm_driver_take_folder(wm_driver *run);
// checkpoints.c
wm_status wm_driver_write_checkpoint(wm_driver *run, bool is_interim);

// output.c
// Below this size, writing all the probes' rows again takes no time worth saving.
enum { WM_SMALL_SERIES_BYTES = 1 << 16 };
wm_status wm_driver_write_probes(wm_driver *run, bool is_interim);
// Syncs a folder that may not exist, so that its files have their names before another file counts on them.
wm_status wm_driver_sync_folder(const wm_driver *run, const char *name);
// Asks the model and the devices for the summary's figures.
wm_status wm_driver_gather_figures(wm_driver *run);
wm_status wm_driver_write_summary(wm_driver *run);

// networks.c: not collective. Only a table of a whole matrix has a Touchstone file; other paths are empty.
wm_status wm_driver_write_network(const wm_driver *run, const wm_probe_table *table);
wm_path wm_driver_network_path(const wm_driver *run, const wm_probe_table *table);

// report.c: comes last, is not collective, and leaves the last error as it is. A failure is a warning.
void wm_driver_write_report(const wm_driver *run);

static inline wm_checkpoint_parts wm_driver_checkpoint_parts(wm_driver *run) {
    return (wm_checkpoint_parts){&run->stored, &run->simulation, &run->snapshots, &run->summary.step_seconds,
                                 &run->saved_warnings};
}
