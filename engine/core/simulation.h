// A simulation owns a model, its clock and its probe tables. It knows no files.
#pragma once

#include "engine/core/model.h"

enum { WM_END_REASON_SIZE = 256, WM_MOST_SCHEMES = 2 };

// The model points into it, so it must not move.
typedef struct wm_simulation {
    const wm_model_type *type;
    void *model;
    wm_model_context context;
    wm_scheme schemes[WM_MOST_SCHEMES];
    wm_clock clock;
    wm_probe_tables probes;
    char restored_end_reason[WM_END_REASON_SIZE];
} wm_simulation;

// Collective. The case and the partitions must outlive it. Destroy it after a failure too.
wm_status wm_simulation_create(const wm_model_type *type, const wm_scheme schemes[WM_MOST_SCHEMES],
                               const wm_case *description, const wm_partitions *partitions,
                               wm_simulation *simulation);
// Takes `{0}`.
void wm_simulation_destroy(wm_simulation *simulation);

// Collective. One of these two follows creation.
wm_status wm_simulation_start(wm_simulation *simulation);
wm_status wm_simulation_restore(wm_simulation *simulation, wm_reader *reader);

// Why no step is left, or NULL. No step is shortened: the last is the first to reach `time.end`.
const char *wm_simulation_end_reason(const wm_simulation *simulation);
// Collective. Does not wait for the devices.
wm_status wm_simulation_step(wm_simulation *simulation);
// Collective. Waits for the devices and completes the probe tables. It succeeds on all ranks or on none.
wm_status wm_simulation_drain(wm_simulation *simulation);

// Collective, after a drain.
wm_status wm_simulation_save(wm_simulation *simulation, wm_writer *writer);
wm_status wm_simulation_snapshot(wm_simulation *simulation, wm_snapshot_writer *writer);
wm_status wm_simulation_conclude(wm_simulation *simulation);
// Replaces the contents of `figures`.
wm_status wm_simulation_figures(wm_simulation *simulation, wm_figures *figures);
