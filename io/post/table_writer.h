// Writes rows of a position and columns as CSV or as a binary legacy VTK file, as they come.
#pragma once

#include "io/post/batches.h"

typedef enum wm_table_format { WM_TABLE_CSV, WM_TABLE_VTK } wm_table_format;

// Evenly spaced points, with x varying fastest.
typedef struct wm_point_grid {
    uint64_t size[3];
    double origin[3], interval[3];
} wm_point_grid;

typedef struct wm_table_layout {
    double time;
    int dimensions;
    bool single_positions;
    const wm_column *columns;
    size_t column_count;
    uint64_t row_count;        // only VTK needs it
    const wm_point_grid *grid; // if the rows fill one; may be NULL
} wm_table_layout;

// Set the first two members. CSV takes several tables with the same columns, and VTK takes one.
typedef struct wm_table_writer {
    FILE *stream;
    wm_table_format format;
    wm_table_layout layout;
    size_t table_count;
    uint64_t rows_written;
    uint64_t offsets[WM_MAX_COLUMNS + 2]; // VTK: of the positions, and of the array that each column starts
} wm_table_writer;

// What the layout points to must last until the table's last row.
wm_status wm_table_begin(wm_table_writer *writer, const wm_table_layout *layout);
// A wm_batch_visitor, whose context is the writer.
wm_status wm_table_write(void *context, const wm_batch *batch);
