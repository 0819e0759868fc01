// Columns of a table as curves over its axis.
#pragma once

#include "engine/core/probe_table.h"
#include "io/render/viewport.h"

typedef struct wm_graph {
    const wm_probe_table *table;
    size_t first_column, column_stride, column_count; // those with another unit than the first are left out
    const char *title;
    int width;
} wm_graph;

// Close the canvas after a failure too.
wm_status wm_draw_graph(const wm_graph *graph, wm_canvas *canvas);
