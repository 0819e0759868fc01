// A probe's table as CSV: one header line, then SI values that round-trip.
#pragma once

#include "engine/core/probe_table.h"
#include "io/files/growing_file.h"

// A wm_file_printer, whose content is the table.
void wm_probe_csv_print(FILE *stream, const void *content);
// Adds the rows that the file lacks. A derived table is written anew.
wm_status wm_probe_csv_update(wm_growing_file *file, const char *path, const wm_probe_table *table);
// Whether the file has the table's columns, in any order, and with `every_row` exactly its rows.
bool wm_probe_csv_holds(const char *path, const wm_probe_table *table, bool every_row);
