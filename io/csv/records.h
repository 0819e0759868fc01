// The first step of reading a table: from text to rows of cells.
#pragma once

#include "engine/util/list.h"
#include "io/csv/csv.h"

typedef struct wm_csv_record {
    size_t first, width; // among the cells; empty cells at the end do not count
    bool is_comment;     // the cells are then what follows the `#`
    bool may_be_row;     // a comment with one `#`, which may as well start the first cell
    bool is_quoted;      // a comment whose `#` is in quotes
    wm_csv_cell remark;  // what follows ` # ` on the line; its text may be NULL
} wm_csv_record;

typedef struct wm_csv_records {
    char separator;
    WM_LIST(wm_csv_cell) cells;
    WM_LIST(wm_csv_record) rows; // without the blank ones
} wm_csv_records;

// Empty beyond the record's width, and for a NULL record.
const char *wm_csv_record_text(const wm_csv_records *records, const wm_csv_record *record, size_t column);
size_t wm_csv_record_count_numbers(const wm_csv_records *records, const wm_csv_record *record);

// Finds the separator and splits. The arena owns the cells' texts. Free the records even after a failure.
wm_status wm_csv_records_read(wm_arena *arena, const char *name, const char *text, wm_csv_records *records);
void wm_csv_records_free(wm_csv_records *records);
