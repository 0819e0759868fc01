// The second step of reading a table: which of its records are the header, the units and the data.
#pragma once

#include "io/csv/records.h"

typedef struct wm_csv_layout {
    const wm_csv_record *header, *units; // either may be NULL
    size_t first_row;
} wm_csv_layout;

wm_status wm_csv_layout_find(wm_arena *arena, const wm_csv_source *source, const wm_csv_records *records,
                             wm_csv_layout *found);
