// A probe's `compare` key: a table of measured values to set beside the probe's own.
#pragma once

#include "engine/case/case.h"
#include "engine/expression/units.h"

// A number of the case whose dimension can be checked only once the probe's columns are known.
typedef struct wm_compare_number {
    double value;
    bool has_unit;
    wm_dimension dimension;
    wm_location where;
} wm_compare_number;

// A column of the file, whose values are multiplied by `scale` before `offset` is added.
typedef struct wm_compare_column {
    const char *name; // NULL: chosen by the probe's columns
    wm_location where;
    wm_compare_number scale, offset;
} wm_compare_column;

// Only the rows that have this text in this column count.
typedef struct wm_compare_filter {
    const char *column, *text;
    wm_location where;
} wm_compare_filter;

typedef struct wm_compare_case {
    const char *probe;
    wm_location where;
    wm_input_file file;
    const char *label; // NULL: from the names of the file and the column
    const char *of;    // the probe's column, or NULL
    wm_location of_where;
    wm_compare_column axis, values;
    const wm_compare_filter *filters;
    size_t filter_count;
} wm_compare_case;
