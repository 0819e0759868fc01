// The measured values that a probe's `compare` key names, matched with the probe's columns.
#pragma once

#include "engine/case/compare.h"
#include "io/report/probes/curves.h"

typedef struct wm_measured {
    const char *label;
    const wm_curve *of;
    const double *axis, *values; // in SI, in the order of the axis; a missing value is NaN
    size_t count;
} wm_measured;

typedef WM_LIST(wm_measured) wm_measured_list;

// Appends all that the case names for this probe.
wm_status wm_measured_load(wm_arena *arena, const wm_case *description, const wm_curves *curves,
                           wm_measured_list *list);
// Refuses a `compare` key that does not fit its file or its probe. The tables need no rows.
wm_status wm_measured_check(const wm_case *description, const wm_probe_tables *probes);
