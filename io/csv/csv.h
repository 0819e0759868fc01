// Reads a table as people and spreadsheets save it: in UTF-8, with any line ending; commas,
// semicolons, tabs, bars or spaces between cells; quotes; decimal commas; `#` comments; title and blank rows;
// units in the header, in a row under it or in the cells. What could be read in two ways is refused.
#pragma once

#include "engine/expression/units.h"
#include "engine/util/arena.h"
#include "engine/util/scoped.h"

enum { WM_MAX_CSV_BYTES = 64 << 20, WM_MAX_CSV_CELLS = 5000000, WM_MAX_CSV_COLUMNS = 20000 };

typedef struct wm_csv_cell {
    const char *text; // without quotes and outer spaces; empty where the row has none
    wm_location where;
} wm_csv_cell;

typedef struct wm_csv_column {
    const char *name; // empty if the table has no header
    const char *unit; // from `name (unit)`, `name [unit]` or the row under the header; or empty
    wm_location where;
} wm_csv_column;

// A title or a comment, split like a row.
typedef struct wm_csv_remark {
    const wm_csv_cell *cells;
    size_t width;
    bool may_be_row; // whose first cell starts with `#`
} wm_csv_remark;

typedef struct wm_csv_table {
    wm_arena *arena;
    const wm_csv_column *columns;
    size_t column_count, row_count; // at least 1 each
    const wm_csv_cell *cells;       // row by row
    bool has_header;
    bool may_use_point, may_use_comma; // as the decimal mark, judging by all cells
    const wm_csv_remark *remarks;
    size_t remark_count;
    bool *is_read; // of each column: its values have been asked for
    bool is_version_1;
} wm_csv_table;

static inline const wm_csv_cell *wm_csv_cell_at(const wm_csv_table *table, size_t row, size_t column) {
    return &table->cells[row * table->column_count + column];
}

typedef struct wm_csv_source {
    const char *name; // for messages
    const char *bytes;
    size_t size;
    // May be NULL. Otherwise the first row that holds such a name is the header, whatever follows it.
    bool (*is_column_name)(const void *context, const char *name);
    const void *context;
    bool is_version_1; // of the case that it belongs to
} wm_csv_source;

// The arena owns the table. Cells are judged only when they are read, so other columns may hold anything.
wm_status wm_csv_parse(wm_arena *arena, const wm_csv_source *source, wm_csv_table *table);
// `is_kept` has an entry for each row. It may leave none.
wm_status wm_csv_keep_rows(wm_csv_table *table, const bool *is_kept);
// By name, ignoring letter case and the gaps between words unless that makes two alike; `time` also finds
// `time_s` and `time / ms`.
bool wm_csv_find_column(const wm_csv_table *table, const char *name, size_t *column);
// Or else by its number, from 1.
bool wm_csv_find_column_or_number(const wm_csv_table *table, const char *name, size_t *column);
// Whether it is a heading such as `Remarks`, whose column is for people.
bool wm_csv_names_notes(const char *name);
// The unit that follows `name` in such a heading, or NULL.
const char *wm_csv_unit_after(const char *heading, const char *name);

// One value for each row, in SI; NaN for an empty cell, `nan`, `NA` and the like. Units must be of the
// dimension `needed`, and the end of a name such as `wavelength_nm` counts as the unit if it is one of them.
// `%` is a hundredth, and a number without any unit is SI. With NULL any one dimension is taken.
wm_status wm_csv_read_column(const wm_csv_table *table, size_t column, const wm_dimension *needed,
                             const double **values);
// The cell as a case file would have it: a number gets a decimal point and its column's unit, and other text
// stays as it is. An empty cell is refused.
wm_status wm_csv_read_text(const wm_csv_table *table, size_t row, size_t column, const char **text);

// Call it once all columns are read. Refuses a row of totals, and a comment that may be a row.
wm_status wm_csv_check_rows(const wm_csv_table *table);
// For a column that was taken by its place alone: refuses one that only numbers the rows. `advice` ends the
// message.
wm_status wm_csv_refuse_row_numbers(const wm_csv_table *table, size_t column, const char *advice);
