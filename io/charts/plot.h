// Curves and points over two axes.
#pragma once

#include "io/charts/chart.h"

typedef enum wm_series_style {
    WM_STYLE_LINE,
    WM_STYLE_MARKED_LINE,
    WM_STYLE_DASHED_LINE,
    WM_STYLE_POINTS,
    WM_STYLE_MEASURED // rings, or a thin line where they would crowd; it does not widen the x axis
} wm_series_style;

typedef struct wm_series {
    wm_label label;      // empty: not in the legend
    const double *x, *y; // x ascends, except for WM_STYLE_POINTS; NaN leaves a gap
    size_t count;
    wm_series_style style;
    wm_colour colour;
} wm_series;

typedef struct wm_plot {
    const char *name, *caption;
    wm_measure x, y;
    const wm_series *series;
    size_t series_count;
    const char *legend_title; // may be NULL
} wm_plot;

// The size of a figure does not grow with the length of a line.
wm_status wm_plot_draw(const wm_plot *plot, wm_back_end out);
