// The tables of a sweep as CSV: one header line, then SI values that round-trip.
#pragma once

#include "io/results/sweep_file.h"

// A row for each run: `run`, the swept parameters, `status` and the collected values.
wm_status wm_sweep_csv_write(const char *path, const wm_sweep_table *table);
// A row for each series and collected value: the other swept parameters, then the estimate.
wm_status wm_convergence_csv_write(const char *path, const wm_sweep_table *table);

// Whether the file is what those two write for the table. Without one, only the form of its header counts.
bool wm_sweep_csv_is_ours(const char *path, const wm_sweep_table *table);
bool wm_convergence_csv_is_ours(const char *path, const wm_sweep_table *table);
