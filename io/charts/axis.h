// An axis of a chart: its range, ticks and title.
#pragma once

#include "io/charts/quantity.h"

#include <math.h>
#include <stdbool.h>

// What an axis shows.
typedef struct wm_measure {
    const char *name, *unit;
    bool logarithmic;
    const char *const *words; // if given, they stand for the values 0, 1, 2 ...
    size_t word_count;
    double least_magnitude; // for the choice of the unit, so that two axes can share one
} wm_measure;

typedef struct wm_range {
    double low, high;
} wm_range;

#define WM_EMPTY_RANGE ((wm_range){INFINITY, -INFINITY})

typedef struct wm_axis {
    wm_range range; // never empty
    bool logarithmic;
    wm_ticks ticks;
    wm_label title;
    double unit_size; // of the unit in the title, in SI
} wm_axis;

// False for NaN, for what is too large to work with, and on a logarithmic axis for what is not positive.
bool wm_is_drawable(double value, bool logarithmic);
// Widens the range by the values that can be drawn.
void wm_range_include(wm_range *range, const double *values, size_t count, bool logarithmic);

// The one unit that suits all the values. With NULL it is the plain unit.
wm_shown_unit wm_unit_of_values(const double *values, size_t count, const char *unit);

#define WM_EXACT_RANGE (-1.0)

// Covers the range, and `margin` times its length more at each end. It starts from zero if that is close,
// unless the margin is WM_EXACT_RANGE.
wm_axis wm_axis_make(const wm_measure *measure, wm_range range, double margin, int most_ticks);
// Value i stands at i, whatever the steps between the values. NULL stands for all words in turn.
wm_axis wm_axis_of_list(const wm_measure *measure, const double *values, size_t count, int most_ticks);
// 0 at the low end and 1 at the high one; NaN for a value that cannot be drawn.
double wm_axis_share(const wm_axis *axis, double value);
