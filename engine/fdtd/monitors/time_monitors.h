// The probes that follow time: points, resonances and energy. The devices keep their samples for a batch.
#pragma once

#include "engine/fdtd/monitors/energy.h"
#include "engine/fdtd/update/recorder.h"
#include "engine/fdtd/update/window.h"

typedef struct wm_fdtd_time_monitor {
    const wm_fdtd_probe *probe;
    wm_probe_table *table;
    unsigned components;
    size_t first_reading; // it has one for each component
    wm_fdtd_meter meter;
    wm_numbers series; // resonances: the field at every step
} wm_fdtd_time_monitor;

typedef struct wm_fdtd_time_monitors {
    wm_fdtd_plan *plan;
    const wm_fdtd_solver *solver;
    WM_LIST(wm_fdtd_time_monitor) list;
    wm_fdtd_readings readings;
    wm_numbers sums; // of the last flush
    wm_clock pending[WM_FDTD_BATCH_STEPS];
    int pending_count;
} wm_fdtd_time_monitors;

// Adds the probe's table. `monitors->plan` is set, and the rest starts as 0.
wm_status wm_fdtd_time_monitors_add(wm_fdtd_time_monitors *monitors, const wm_fdtd_probe *probe,
                                    unsigned components);
wm_status wm_fdtd_time_monitors_open(wm_fdtd_time_monitors *monitors, const wm_fdtd_solver *solver);
void wm_fdtd_time_monitors_close(wm_fdtd_time_monitors *monitors);
// Whether a sample is due that no sweep can take.
bool wm_fdtd_time_monitors_need_fields(const wm_fdtd_time_monitors *monitors);
// Queues the samples that are due.
wm_status wm_fdtd_time_monitors_sample(wm_fdtd_time_monitors *monitors);
// Collective. Waits, and moves the samples into the tables.
wm_status wm_fdtd_time_monitors_flush(wm_fdtd_time_monitors *monitors);
wm_status wm_fdtd_time_monitors_archive(const wm_fdtd_archive *archive, wm_fdtd_time_monitors *monitors);
// Fills the tables of resonances.
wm_status wm_fdtd_time_monitors_conclude(wm_fdtd_time_monitors *monitors);
