// A value over two axes, as colours with a colour bar.
#pragma once

#include "io/charts/chart.h"

typedef struct wm_heat_map {
    const char *name, *caption;
    wm_measure x, y, value;
    const double *x_values, *y_values; // ascending
    size_t columns, rows;
    const double *values; // row by row; NaN is left grey
    // A field has evenly spaced points, and is drawn to scale. Otherwise each cell is labelled with its
    // values.
    bool is_field;
    const wm_range *scale; // what the colours cover; NULL for the values' own range
    bool hangs_down;       // of a field: y grows downwards, and the axes have scales of their own
} wm_heat_map;

wm_status wm_heat_map_draw(const wm_heat_map *map, wm_back_end out);
