// What to take from a snapshot: columns, each a field or an expression of fields, and a condition.
#pragma once

#include "engine/expression/expression.h"
#include "engine/expression/units.h"
#include "io/snapshots/snapshot_file.h"

// An expression's variables are x, y, z, t and then each field's components.
enum { WM_FIRST_FIELD_VARIABLE = 4, WM_MAX_COLUMNS = 128 };

typedef struct wm_column {
    const char *name, *unit;
    bool is_single;     // has no more digits than a `float`
    const char *vector; // the field whose component this is, or NULL
    int component;
    const wm_expression *expression;
    wm_dimension dimension;
} wm_column;

typedef struct wm_selection_request {
    // Each is a field's name, an expression, or "NAME=EXPRESSION". With none, all fields are taken.
    const char *const *fields;
    size_t field_count;
    const char *condition; // NULL takes every point
    bool magnitudes;       // a vector gives one column and not one for each component
    bool without_id;       // leaves `id` out of "all fields"
} wm_selection_request;

typedef struct wm_selection {
    wm_snapshot_file snapshot;
    wm_column columns[WM_MAX_COLUMNS];
    size_t column_count;
    const wm_expression *condition;
    wm_property_mask used; // the fields that the expressions read
} wm_selection;

// Close it after a failure too.
wm_status wm_selection_open(const char *path, const wm_selection_request *request, wm_selection *selection);
void wm_selection_close(wm_selection *selection);
