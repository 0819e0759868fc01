// What the probes have measured, in SI. Every rank holds the same tables.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/list.h"

#include <stdbool.h>

typedef struct wm_probe_column {
    const char *name;
    const char *unit;
} wm_probe_column;

// What the rows are. Only a series has columns that users name, so only there does a name say nothing.
typedef enum wm_table_kind {
    WM_SERIES_TABLE,       // one for each time
    WM_SPECTRUM_TABLE,     // one for each frequency or wavelength, as in the next two
    WM_S_PARAMETERS_TABLE, // `S21_real`, `S21_imaginary`, `S21_dB` and so on
    WM_IMPEDANCE_TABLE,    // complex values in ohm, and perhaps others
    WM_RESONANCES_TABLE,   // one for each mode, with its `Q`
    WM_FIELD_TABLE,        // points: `x` varies first, then `y`, `z` and the frequency
    WM_PATTERN_TABLE,      // directions: `phi` varies first, then `theta` and the frequency
    WM_ORDERS_TABLE,       // the orders of diffraction that each frequency has
    WM_POINTS_TABLE,       // listed points, numbered by `point`, which varies first
    WM_TABLE_KINDS
} wm_table_kind;

typedef struct wm_probe_table {
    const char *name;
    const wm_probe_column *columns; // the axis comes first
    size_t column_count;
    wm_numbers values; // row by row
    // A derived table, such as a spectrum, is filled anew from the model's state, so checkpoints skip it.
    bool derived;
    wm_table_kind kind;
    // Each solve of a coupled run's fields adds a table of that kind, behind a first column with its time.
    bool repeated;
    // Of S-parameters while they are measured: each port's resistance, or 0 where they refer to its own mode.
    const double *references;
} wm_probe_table;

typedef struct wm_probe_tables {
    wm_arena arena;
    WM_LIST(wm_probe_table *) list;
} wm_probe_tables;

// Adds a series. Copies the names. The table's address stays valid.
wm_status wm_probe_tables_add(wm_probe_tables *tables, const char *name, const wm_probe_column *columns,
                              size_t column_count, wm_probe_table **table);
// The table that the first `length` bytes name, or NULL.
wm_probe_table *wm_probe_tables_find(const wm_probe_tables *tables, const char *name, size_t length);
void wm_probe_tables_free(wm_probe_tables *tables);
wm_status wm_probe_table_append(wm_probe_table *table, const double *row);
// The column's number, or 0, which is the axis, if no other has this name.
size_t wm_table_column(const wm_probe_table *table, const char *name);
// Whether several rows share a value of the axis, as points, directions or a solve's rows do.
bool wm_table_repeats_axis(const wm_probe_table *table);

static inline size_t wm_probe_table_rows(const wm_probe_table *table) {
    return table->values.count / table->column_count;
}

static inline double wm_table_cell(const wm_probe_table *table, size_t row, size_t column) {
    return table->values.items[row * table->column_count + column];
}
