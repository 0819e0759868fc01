// Reading back what a run has stored in results.h5.
#pragma once

#include "engine/case/case.h"
#include "engine/core/probe_table.h"
#include "io/hdf5/input_file.h"

// Takes results.h5 or a checkpoint. Free the case with wm_case_free; on failure it is NULL.
wm_status wm_results_read_case(const char *path, wm_case **description);
// Adds the probe of this name, or with NULL all of them in alphabetical order. The axis is the first column,
// and the others follow alphabetically, but `_real` before `_imaginary`. Free the tables after a failure too.
wm_status wm_results_read_probes(const char *path, const char *name, wm_probe_tables *tables);
// The same from an open file. In a sweep's, which has runs, their column comes before the axis.
wm_status wm_results_read_probes_in(wm_input_hdf5 *file, const char *name, bool has_runs,
                                    wm_probe_tables *tables);
