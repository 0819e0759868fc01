// Stored values as tables.
#pragma once

#include "io/post/table_writer.h"

// The selected points of a snapshot.
wm_status wm_export_selection(const wm_selection *selection, wm_table_writer *writer);
// Any dataset of numbers as CSV: a row for each value, after its indices.
wm_status wm_export_dataset(const char *path, const char *name, FILE *stream);
