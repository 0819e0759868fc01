// Stores a model's values, rows and arrays in an HDF5 file. All calls are collective.
#pragma once

#include "io/files/journal.h"
#include "io/hdf5/output_file.h"

typedef struct wm_hdf5_writer {
    wm_writer writer; // first, so that its calls find the file
    wm_output_file *file;
    wm_journal *journal;   // if set, takes the series on the first rank, and the file has empty datasets
    uint64_t series_bytes; // so far
} wm_hdf5_writer;

wm_hdf5_writer wm_hdf5_writer_of(wm_output_file *file);

// Stores each column as GROUP/NAME, but column 1 as `position_path` if that is given.
wm_status wm_output_rows(wm_output_file *file, const char *group, const char *position_path,
                         const wm_rows *rows, uint64_t *total);
// With `thicken`, an axis of one point is stored as two equal ones.
wm_status wm_output_array(wm_output_file *file, const char *name, const wm_array *array, bool thicken);
