// results.h5: every probe as /probes/NAME/COLUMN, and the case.
#pragma once

#include "engine/core/probe_table.h"
#include "io/results/stored_case.h"

// In a sweep's tables, this column comes before the axis.
#define WM_RUN_COLUMN "run"

extern const wm_hdf5_format wm_results_format;
// As the files give them.
extern const char *const wm_table_kind_names[WM_TABLE_KINDS];

// The group /probes alone.
wm_status wm_results_write_probes(wm_output_file *file, const wm_probe_tables *probes);
// On one rank.
wm_status wm_results_write(const char *path, const wm_stored_case *stored, const wm_probe_tables *probes);
