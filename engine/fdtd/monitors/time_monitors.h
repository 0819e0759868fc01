// The probes that follow time: points, resonances and energy. The devices keep many samples between two
// waits.
#pragma once

#include "engine/fdtd/monitors/energy.h"
#include "engine/fdtd/update/window.h"

enum { WM_FDTD_TRACE_ROWS = 256 };

typedef struct wm_fdtd_trace {
    const wm_fdtd_probe *probe;
    wm_probe_table *table;
    unsigned components;
    size_t first_tap, end_tap;
    wm_fdtd_meter meter;
    wm_numbers series; // resonances: the field at every step
} wm_fdtd_trace;

// A kept value, in a part or in its twin.
typedef struct wm_fdtd_trace_tap {
    int component, index[3];
    bool imaginary;
    double weight;
} wm_fdtd_trace_tap;

typedef struct wm_fdtd_traces {
    wm_fdtd_plan *plan;
    const wm_fdtd_solver *solver;
    WM_LIST(wm_fdtd_trace) list;
    WM_LIST(wm_fdtd_trace_tap) taps;
    wm_clock pending[WM_FDTD_TRACE_ROWS];
    int pending_count;
} wm_fdtd_traces;

// Adds the probe's table. `traces->plan` is set, and the rest starts as 0.
wm_status wm_fdtd_traces_add(wm_fdtd_traces *traces, const wm_fdtd_probe *probe, unsigned components);
wm_status wm_fdtd_traces_open(wm_fdtd_traces *traces, const wm_fdtd_solver *solver);
void wm_fdtd_traces_close(wm_fdtd_traces *traces);
// Collective. Queues the samples that are due.
wm_status wm_fdtd_traces_sample(wm_fdtd_traces *traces);
// Collective. Waits, and moves the samples into the tables.
wm_status wm_fdtd_traces_flush(wm_fdtd_traces *traces);
wm_status wm_fdtd_traces_archive(const wm_fdtd_archive *archive, wm_fdtd_traces *traces);
// Fills the tables of resonances.
wm_status wm_fdtd_traces_conclude(wm_fdtd_traces *traces);
