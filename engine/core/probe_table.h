// What the probes have measured, in SI. Every rank holds the same tables.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/list.h"

#include <stdbool.h>

typedef struct wm_probe_column {
    const char *name;
    const char *unit;
} wm_probe_column;

typedef struct wm_probe_table {
    const char *name;
    const wm_probe_column *columns; // the axis comes first
    size_t column_count;
    wm_numbers values; // row by row
    // A derived table, such as a spectrum, is filled anew from the model's state, so checkpoints skip it.
    bool derived;
} wm_probe_table;

typedef struct wm_probe_tables {
    wm_arena arena;
    WM_LIST(wm_probe_table *) list;
} wm_probe_tables;

// Copies the names. The table's address stays valid.
wm_status wm_probe_tables_add(wm_probe_tables *tables, const char *name, const wm_probe_column *columns,
                              size_t column_count, wm_probe_table **table);
void wm_probe_tables_free(wm_probe_tables *tables);
wm_status wm_probe_table_append(wm_probe_table *table, const double *row);

static inline size_t wm_probe_table_rows(const wm_probe_table *table) {
    return table->values.count / table->column_count;
}
