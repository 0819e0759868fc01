// A probe's table as CSV: one header line, then SI values that round-trip.
#pragma once

#include "engine/core/probe_table.h"
#include "io/files/growing_file.h"

// A wm_file_printer, whose content is the table.
void wm_probe_csv_print(FILE *stream, const void *content);
// Adds the rows that the file lacks. A derived table is written anew.
wm_status wm_probe_csv_update(wm_growing_file *file, const char *path, const wm_probe_table *table);

// How far a file with a table's columns, in any order, must agree with it. With the first two, it may have
// more or fewer rows, and a crash may have cut the last one short.
typedef enum wm_csv_likeness { WM_ANY_NUMBERS, WM_SAME_FIRST_ROWS, WM_SAME_ROWS } wm_csv_likeness;
bool wm_probe_csv_holds(const char *path, const wm_probe_table *table, wm_csv_likeness likeness);
