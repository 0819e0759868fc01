// How a model's data reaches a file and comes back, without the engine knowing the format. Data is stored
// by global index or id, never by rank. Paths are like "sph/fluid". All calls are collective.
#pragma once

#include "engine/device/property.h"

// One partition's particles in ascending order of id. Column 0 is the id, one WM_U64.
typedef struct wm_row_source {
    size_t count;
    void *context;
    // Writes `count` rows of one column, components adjacent.
    wm_status (*read)(void *context, int column, size_t first, size_t count, void *values);
} wm_row_source;

typedef struct wm_rows {
    const wm_property *columns;
    int column_count;
    const wm_row_source *sources; // this rank's
    size_t source_count;
} wm_rows;

// A box of an array. Axis 0 is x and varies fastest; an unused axis has start 0 and size 1.
typedef struct wm_region {
    uint64_t start[3], size[3];
} wm_region;

// One partition's part of an array. The store moves it in pieces of bounded size.
typedef struct wm_block {
    wm_region region;
    void *context;
    // `piece` lies within the block and is in the array's indices; `values` is dense.
    wm_status (*read)(void *context, const wm_region *piece, void *values);
    wm_status (*write)(void *context, const wm_region *piece, const void *values);
} wm_block;

// Blocks do not overlap when written, but may when read. What no block covers is stored as 0.
typedef struct wm_array {
    wm_property property;
    uint64_t size[3];
    const wm_block *blocks; // this rank's
    size_t block_count;
} wm_array;

typedef struct wm_writer wm_writer;
struct wm_writer {
    // Values that every rank holds alike.
    wm_status (*values)(wm_writer *writer, const char *path, wm_type type, size_t count, const void *values);
    // The same for doubles that only ever gain more at their end, so a store may keep those it has.
    wm_status (*series)(wm_writer *writer, const char *path, size_t count, const double *values);
    // Stores each column as PATH/NAME, in ascending order of id over all ranks.
    wm_status (*rows)(wm_writer *writer, const char *path, const wm_rows *rows);
    wm_status (*array)(wm_writer *writer, const char *path, const wm_array *array);
};

// A missing item, or one of another type or size, is an error.
typedef struct wm_reader wm_reader;
struct wm_reader {
    // The number of values at PATH, or of rows in the column PATH/NAME.
    wm_status (*length)(wm_reader *reader, const char *path, uint64_t *length);
    wm_status (*values)(wm_reader *reader, const char *path, wm_type type, size_t count, void *values);
    // Not collective: any rows of one column.
    wm_status (*rows)(wm_reader *reader, const char *path, const wm_property *column, uint64_t first,
                      size_t count, void *values);
    wm_status (*array)(wm_reader *reader, const char *path, const wm_array *array);
    int version; // of the checkpoint's format; an earlier one lacks the state that came later
};

// Receives the state as users see it, in SI.
typedef struct wm_snapshot_writer wm_snapshot_writer;
struct wm_snapshot_writer {
    // Column 1 is the position. It and all other vectors have three components. `name` is the files' stem.
    wm_status (*particles)(wm_snapshot_writer *writer, const char *name, const wm_rows *rows);
    // All fields have the same size and lie on the same points.
    wm_status (*image)(wm_snapshot_writer *writer, const char *name, const double origin[3],
                       const double spacing[3], const wm_array *fields, size_t field_count);
};
