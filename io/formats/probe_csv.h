// A probe's table as CSV: one header line, then SI values that round-trip.
#pragma once

#include "engine/core/probe_table.h"

#include <stdio.h>

// A wm_file_printer, whose content is the table.
void wm_probe_csv_print(FILE *stream, const void *content);
wm_status wm_probe_csv_write(const char *path, const wm_probe_table *table);
