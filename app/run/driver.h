// What the parts of the run driver share. All calls are collective.
#pragma once

#include "app/run/folder.h"
#include "app/run/run.h"
#include "io/hdf5/checkpoint.h"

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
    wm_case *own_description; // if the driver has read it
    wm_input_hdf5 source;     // the checkpoint to start from, until it has been read
    bool is_resumed, has_damaged_checkpoints;

    wm_simulation simulation;
    wm_snapshots snapshots;
    wm_summary summary;
    wm_text saved_warnings; // as in the checkpoint last read or written
    bool was_finished;
    char reason[WM_END_REASON_SIZE];

    int64_t checkpoint_step;   // of checkpoint.h5 if it is sound, or -1
    double checkpoint_seconds; // the longest that one has taken, or 0
} wm_driver;

// origin.c: decides between starting, continuing and doing nothing, and settles the case. It changes no
// result.
wm_status wm_driver_find_origin(wm_driver *run);

// loop.c: steps until the run finishes or stops, and sets the summary's state and reason.
wm_status wm_driver_loop(wm_driver *run);

// output.c. These follow a drain.
wm_status wm_driver_take_folder(wm_driver *run);
wm_status wm_driver_write_checkpoint(wm_driver *run);
wm_status wm_driver_write_probes(wm_driver *run);
// Asks the model and the devices for the summary's figures.
wm_status wm_driver_gather_figures(wm_driver *run);
wm_status wm_driver_write_summary(wm_driver *run);

// report.c: comes last, is not collective, and leaves the last error as it is. A failure is a warning.
void wm_driver_write_report(const wm_driver *run);

static inline wm_checkpoint_parts wm_driver_checkpoint_parts(wm_driver *run) {
    return (wm_checkpoint_parts){&run->stored, &run->simulation, &run->snapshots, &run->summary.step_seconds,
                                 &run->saved_warnings};
}
