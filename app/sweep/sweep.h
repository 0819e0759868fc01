// The sweep driver: takes all runs of a plan to their end in one folder, and gathers their table.
#pragma once

#include "app/process/console.h"
#include "app/process/models.h"
#include "io/case/sweep/plan.h"

typedef struct wm_sweep_request {
    const wm_sweep_plan *plan;
    const wm_model_wiring *models;
    const char *folder;
    wm_lines devices;
    int ranks_per_run;
    size_t runs_at_once;       // small ones, in a group of one rank and device; 0: as suits the device
    size_t shard, shard_count; // it takes the runs whose number leaves this remainder
    bool overwrite;
    bool is_quiet;       // about each run
    bool reports_runs;   // each run gets a report.html too
    double deadline;     // the wall seconds by which it must have stopped; 0: none
    wm_console *console; // open, and the receiver of warnings
    wm_text *output;     // on the first rank, receives the estimates of convergence
} wm_sweep_request;

// Of this shard's runs.
typedef struct wm_sweep_outcome {
    uint64_t finished, failed, unfinished;
} wm_sweep_outcome;

// Collective. A run that fails or stops is part of the outcome, and no failure of the sweep.
wm_status wm_sweep(wm_ranks *world, const wm_sweep_request *request, wm_sweep_outcome *outcome);
// Collective. Only checks every run, on these partitions, and touches no file.
wm_status wm_sweep_check(const wm_partitions *partitions, const wm_sweep_request *request);
bool wm_sweep_folder_has_results(const char *folder);
