// The expressions of `collect`: arithmetic on a run's parameters and on reductions of its probes.
#pragma once

#include "engine/core/probe_table.h"
#include "engine/expression/parse.h"

enum { WM_MOST_SOFT_EXTREMES = 32 };

// How widely each `min` and `max` blends its samples, in the order in which they are worked out.
typedef struct wm_softness {
    bool renews; // they are first set from the spread of the samples
    double widths[WM_MOST_SOFT_EXTREMES];
} wm_softness;

// For an expression that is to be differentiated by the probes' cells.
typedef struct wm_collect_tracing {
    wm_status (*check_column)(void *context, const wm_probe_table *table, size_t column, bool *varies);
    void *context;
    wm_softness *softness; // NULL leaves the extremes exact
    wm_arena *arena;       // owns the slopes
    double **slopes;       // the result: for each table NULL, or the derivative by each of its cells
} wm_collect_tracing;

typedef struct wm_collect_input {
    const wm_scope *parameters;
    const wm_probe_tables *probes; // without rows, the expression is only checked
    double end_time;               // a window or a point after it is refused
    wm_collect_tracing *tracing;   // may be NULL
} wm_collect_input;

typedef struct wm_collected {
    double value;
    wm_dimension dimension;
    char gap[256]; // why the value is not a number, or empty
} wm_collected;

// A failure has a cause and no location.
wm_status wm_collect(const wm_collect_input *input, const char *text, wm_collected *result);
