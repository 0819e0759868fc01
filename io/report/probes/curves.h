// A probe's table, column by column and in the order of its axis.
#pragma once

#include "engine/core/probe_table.h"
#include "io/charts/quantity.h"

typedef enum wm_curve_part {
    WM_PART_WHOLE,
    WM_PART_CARTESIAN,
    WM_PART_MAGNITUDE,
    WM_PART_PHASE
} wm_curve_part;

typedef struct wm_curve {
    const char *name, *unit;
    const double *values;
    wm_curve_part part; // of a complex value
} wm_curve;

typedef struct wm_curves {
    const char *name;
    size_t rows;
    wm_curve axis;
    // Without the coordinates of a field or the numbers of an order. `Ez_real` and `Ez_imaginary` are
    // followed by `Ez_magnitude` and `Ez_phase`.
    const wm_curve *items;
    size_t count;
} wm_curves;

wm_status wm_curves_make(wm_arena *arena, const wm_probe_table *table, wm_curves *curves);

// A copy of the rows from `first` up to `end`, without one column. It is not repeated.
wm_status wm_table_cut(wm_arena *arena, const wm_probe_table *table, size_t dropped, size_t first, size_t end,
                       wm_probe_table *part);
// The first row after `first` that has another value in the column, or the number of rows.
size_t wm_table_group_end(const wm_probe_table *table, size_t column, size_t first);
// These two are for groups of rows, such as solves or runs, whose own axis is the second column. The first
// spreads places evenly over that of all groups. The second gives NaN half a step beyond a group's ends.
void wm_table_span(const wm_probe_table *table, size_t count, double *places);
double wm_table_interpolate(const wm_probe_table *table, size_t first, size_t end, size_t column,
                            double place);
// If this is the real part of a complex column, the number of the imaginary part; otherwise 0.
size_t wm_table_imaginary_part(const wm_probe_table *table, size_t column);
// "Ez" for `Ez_real`.
wm_label wm_complex_name(const char *part);

// The order in which `count` keys, `stride` numbers apart, ascend. Equal keys keep theirs, and NaN comes
// last.
wm_status wm_order_by(wm_arena *arena, const double *keys, size_t stride, size_t count, size_t **order);
// A new array of values[order[i] * stride].
wm_status wm_gather(wm_arena *arena, const double *values, size_t stride, const size_t *order, size_t count,
                    const double **gathered);

// For a picture, whose pixels are evenly spaced: their positions from the first to the last of `count`
// ascending places, and the index of the place that is nearest to each.
wm_status wm_spread_evenly(wm_arena *arena, const double *places, size_t count, size_t pixels,
                           double **positions, size_t **nearest);
