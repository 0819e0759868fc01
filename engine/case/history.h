// One quantity against time, such as a body's displacement or an opening's level.
#pragma once

#include "engine/case/case.h"

// An expression, or else a table. With neither it is 0.
typedef struct wm_history {
    const wm_expression *expression;
    const double *times, *values; // times ascend
    size_t count;
    bool is_linear; // between rows; otherwise a monotone cubic
    wm_location where;
} wm_history;

// A table is the same at every `point`, and holds its first and last values beyond its ends.
double wm_history_value(const wm_history *history, const double *point, double time);
// Warns of a table that has no part in a run which lasts so long.
void wm_history_check_times(const wm_history *history, double end);
