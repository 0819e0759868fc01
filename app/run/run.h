// The run driver: takes one case to its end in one folder.
#pragma once

#include "app/process/console.h"
#include "app/process/models.h"

typedef struct wm_run_request {
    const wm_case *description; // NULL, with `resume`, takes the case from the folder
    const wm_model_wiring *models;
    const char *folder;
    bool resume, overwrite;
    bool outlives_damage; // starts again if it has no sound checkpoint; the caller vouches for the case
    bool writes_report;   // unless the case says `report: none`
    bool has_last_step;
    int64_t last_step;
    const char *end;       // a new `time.end` for a resumed run, or NULL
    double started;        // the wall seconds at which set-up began; 0: now
    double deadline;       // the wall seconds by which the run must have stopped; 0: none
    wm_console *console;   // for progress and the warnings so far; may be NULL
    wm_text *profile;      // if given, receives the time per kernel on this rank's devices
    const char *stop_file; // stops the run as the one in its folder does; may be NULL
} wm_run_request;

typedef struct wm_run_outcome {
    wm_run_state state;
    char reason[WM_END_REASON_SIZE];
    bool was_finished;  // there was nothing to do, and only the state is set
    bool took_folder;   // so a failure has been recorded there
    bool was_cut_short; // it failed only as it had to stop and writes no checkpoint
    int64_t steps;
    double time;
} wm_run_outcome;

// Collective over the partitions' ranks, which all get the same status and are fit for another run
// afterwards. A run that stops early with a checkpoint has not failed.
wm_status wm_run(const wm_partitions *partitions, const wm_run_request *request, wm_run_outcome *outcome);
