// What `wavemote optimize` stores. One rank reads and writes it.
#pragma once

#include "engine/core/probe_table.h"
#include "io/case/read_case.h"
#include "io/results/stored_case.h"

enum {
    WM_HISTORY_ITERATION,
    WM_HISTORY_OBJECTIVE,
    WM_HISTORY_STAGE,
    WM_HISTORY_GREY,
    WM_HISTORY_SECONDS,
    WM_HISTORY_COLUMNS
};

// optimization.h5. `{0}` is empty.
typedef struct wm_optimization {
    wm_arena arena;
    wm_stored_case stored;
    char status[16], reason[512]; // "running", "stopped", "failed" or "finished"
    double score;                 // of the fresh run of the binary design; NaN until then
    wm_probe_tables tables;       // the one table `history`
    wm_bytes frames;              // the last densities of each stage, from 0 to 255
} wm_optimization;

// Adds the empty history. `unit` is the objective's.
wm_status wm_optimization_begin(const wm_case *description, const char *unit, wm_optimization *record);
wm_status wm_optimization_write(const char *folder, const wm_optimization *record);
// Writes history.csv.
wm_status wm_optimization_export(const char *folder, const wm_optimization *record);
// Free it after a failure too.
wm_status wm_optimization_read(const char *folder, wm_optimization *record);
// It points into the record.
wm_case_request wm_optimization_case(const wm_optimization *record);
void wm_optimization_free(wm_optimization *record);
bool wm_folder_has_optimization(const char *folder);

// One evaluation, kept so that it need not be made again.
typedef struct wm_iteration {
    uint64_t fingerprint; // of what was evaluated
    double *numbers;
    float *gradient;
    size_t number_count, pixel_count;
} wm_iteration;

wm_status wm_iteration_write(const char *folder, size_t number, const wm_iteration *iteration);
// Fills the arrays. False unless a sound one with this fingerprint is there.
bool wm_iteration_read(const char *folder, size_t number, const wm_iteration *iteration);
wm_status wm_iterations_remove(const char *folder);
