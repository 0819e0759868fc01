// The parts of a sweep's report.
#pragma once

#include "io/charts/plot.h"
#include "io/report/page/page.h"
#include "io/results/sweep_file.h"

// An axis of the sweep that has several levels, seen through the first parameter that varies along it.
typedef struct wm_sweep_dimension {
    const wm_sweep_parameter *parameter;
    size_t axis, count, stride;
    bool is_scattered; // several parameters vary along it, each in its own way
    wm_measure measure;
    wm_shown_unit unit;
    const double *places; // ascending: the values, or 0, 1, 2 ... for words
    const size_t *levels; // the level at each place
} wm_sweep_dimension;

typedef struct wm_sweep_report {
    wm_text *page;
    wm_arena arena;
    const char *folder;
    const wm_sweep_table *table;
    const wm_case *description; // without the swept values; may be NULL
    wm_sweep_dimension *dimensions;
    size_t dimension_count;
} wm_sweep_report;

// ---- dimensions.c

wm_status wm_sweep_find_dimensions(wm_sweep_report *report);
// Takes a parameter's values in `count` runs that are `stride` apart.
wm_status wm_sweep_dimension_make(wm_arena *arena, const wm_sweep_parameter *parameter, size_t count,
                                  size_t stride, wm_sweep_dimension *dimension);
// The run that starts the `index`-th line or plane along these dimensions, of which `second` may be NULL.
size_t wm_sweep_slice_start(const wm_sweep_report *report, const wm_sweep_dimension *first,
                            const wm_sweep_dimension *second, size_t index);
// "width = 100 nm, metal = gold", without these dimensions, which may be NULL.
wm_label wm_sweep_run_label(const wm_sweep_report *report, size_t run, const wm_sweep_dimension *first,
                            const wm_sweep_dimension *second);
// The same in two parts, for a crowded legend: "100 nm, gold", and with NULL "width, metal".
wm_label wm_sweep_key(const wm_sweep_report *report, const size_t *run);
// Distinct colours for a few curves, and a ramp for more.
wm_colour wm_sweep_colour(size_t index, size_t count);

// ---- One file each

wm_status wm_report_band_diagrams(wm_sweep_report *report);
wm_status wm_report_sweep_results(wm_sweep_report *report);
wm_status wm_report_sweep_convergence(wm_sweep_report *report);
wm_status wm_report_sweep_probes(wm_sweep_report *report);

// ---- scan.c

// Whether the table follows time, in enough runs along one axis to make a picture.
bool wm_sweep_is_scan(const wm_sweep_report *report, const wm_probe_table *table);
wm_status wm_report_sweep_scan(wm_sweep_report *report, const wm_probe_table *table, size_t column);

// ---- long_traces.c

// Adds the probes that follow time and were too long for the sweep's own file, thinned, from the runs'
// folders.
wm_status wm_sweep_load_long_traces(const wm_sweep_report *report, wm_probe_tables *tables);
