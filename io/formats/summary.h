// summary.json: how a run stands.
#pragma once

#include "engine/core/model.h"

typedef enum wm_run_state { WM_RUN_RUNNING, WM_RUN_FINISHED, WM_RUN_STOPPED, WM_RUN_FAILED } wm_run_state;

typedef WM_LIST(const char *) wm_lines;

typedef struct wm_summary {
    wm_run_state state;
    const char *reason;
    const char *title;
    bool reached_end; // no step is left, which `--steps` alone does not bring about
    int64_t steps;
    double time;
    int ranks;
    wm_lines devices; // the name of each partition's
    double setup_seconds, step_seconds, output_seconds;
    uint64_t device_bytes;
    wm_figures figures;
    const wm_lines *warnings; // may be NULL
} wm_summary;

const char *wm_run_state_name(wm_run_state state);
wm_status wm_summary_write(const char *path, const wm_summary *summary);

// The value of `key` as JSON on one line, without the quotes of a string.
wm_status wm_summary_read(const char *path, const char *key, char *value, size_t size);
// The same from the file's text.
bool wm_summary_find(const char *text, const char *key, char *value, size_t size);
// A string, or a list of them one on each line, as plain text. Empty if the key is missing.
void wm_summary_find_lines(const char *text, const char *key, char *lines, size_t size);
bool wm_summary_says(const char *text, const char *key, const char *expected);
// Whether the run has finished with no step left.
bool wm_summary_is_finished(const char *text);
// The same from a run's folder. False if its summary cannot be read.
bool wm_run_is_finished(const char *folder);
// A run whose summary cannot be read counts as running.
wm_run_state wm_run_state_of(const char *folder);
