// The first step of reading a table: from text to rows of cells.
#pragma once

#include "engine/base/list.h"
#include "io/formats/csv.h"

typedef struct wm_csv_record {
    size_t first, width; // among the cells; empty cells at the end do not count
    bool is_comment;     // the cells are then what follows the `#`
} wm_csv_record;

typedef struct wm_csv_records {
    char separator;
    WM_LIST(wm_csv_cell) cells;
    WM_LIST(wm_csv_record) rows; // without the blank ones
} wm_csv_records;

// Finds the separator and splits. The arena owns the cells' texts. Free the records even after a failure.
wm_status wm_csv_records_read(wm_arena *arena, const char *name, const char *text, wm_csv_records *records);
void wm_csv_records_free(wm_csv_records *records);
