// sweep.h5: the table of a sweep, with all that its report shows. Nothing here is collective.
#pragma once

#include "engine/core/probe_table.h"
#include "io/files/run_names.h"
#include "io/results/stored_case.h"

extern const wm_hdf5_format wm_sweep_format;

// A swept parameter. Its arrays have one entry for each run.
typedef struct wm_sweep_parameter {
    const char *name;
    const char *method; // "rows", "latin_hypercube", "zip", "convergence" or "grid"
    size_t axis;        // in the sweep's shape; parameters that vary together share one
    bool is_logarithmic;
    const char **settings; // as written, such as "150 nm" or "gold"
    double *values;        // in SI; NULL unless all are numbers
    const char *unit;
} wm_sweep_parameter;

typedef struct wm_sweep_result {
    const char *name, *expression, *unit;
    double *values; // for each run; NaN unless it finished
    // For each convergence series; NaN where the three finest runs give no estimate.
    double *order, *extrapolated;
} wm_sweep_result;

typedef struct wm_sweep_table {
    wm_arena arena;
    const char *title;
    const char *fingerprint; // of the input of all runs
    wm_stored_case stored;

    size_t run_count;
    const int64_t *shape; // the runs are this array's elements, the last axis varying fastest
    size_t axis_count;
    wm_sweep_parameter *parameters;
    size_t parameter_count;
    wm_sweep_result *results;
    size_t result_count;

    // For each run.
    const char **status;   // "pending", "running", "stopped", "failed" or "finished"
    const char **reason;   // why it ended
    const char **warnings; // one on each line
    double *steps, *setup_seconds, *step_seconds, *output_seconds;

    // A series is the runs that differ only along the convergence axis. Without that axis there is none.
    size_t series_count;
    int64_t *finest_run; // of each series
    double *spacing;     // for each run: the size that the order refers to
    const char *spacing_unit;

    // The probes of the finished runs, one run after another. The columns are `run`, the axis and the others.
    // Probes that would make the file large are left out.
    wm_probe_tables probes;
} wm_sweep_table;

wm_status wm_sweep_file_write(const char *path, const wm_sweep_table *table);
// Free the table after a failure too.
wm_status wm_sweep_file_read(const char *path, wm_sweep_table *table);
void wm_sweep_table_free(wm_sweep_table *table);

// The table for this probe's rows from many runs, which it adds if there is none.
wm_status wm_sweep_joined_probe(wm_probe_tables *tables, const wm_probe_table *probe,
                                wm_probe_table **joined);

enum { WM_MOST_SWEEP_WARNINGS = 20 };

typedef struct wm_sweep_warnings {
    struct wm_sweep_warning {
        const char *line; // within the table's text
        int length;
        size_t first_run, repeats;
    } items[WM_MOST_SWEEP_WARNINGS];
    size_t count, left_out;
} wm_sweep_warnings;

// The distinct warnings of every `stride`-th run from `first`.
wm_sweep_warnings wm_sweep_list_warnings(const wm_sweep_table *table, size_t first, size_t stride);
