// The expressions of `collect`: arithmetic on a run's parameters and on reductions of its probes.
#pragma once

#include "engine/core/probe_table.h"
#include "engine/expression/parse.h"

typedef struct wm_collect_input {
    const wm_scope *parameters;
    const wm_probe_tables *probes; // without rows, the expression is only checked
    double end_time;               // a window or a point after it is refused
} wm_collect_input;

typedef struct wm_collected {
    double value;
    wm_dimension dimension;
    char gap[256]; // why the value is not a number, or empty
} wm_collected;

// A failure has a cause and no location.
wm_status wm_collect(const wm_collect_input *input, const char *text, wm_collected *result);
