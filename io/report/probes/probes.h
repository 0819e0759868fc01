// The probes' part of a run's report.
#pragma once

#include "io/charts/plot.h"
#include "io/report/page/page.h"
#include "io/report/probes/measured.h"

// Appends the figures and tables of all probes. The case may be NULL.
wm_status wm_report_probes(wm_text *page, const wm_case *description, const char *results_path);

// One probe on its way into the page.
typedef struct wm_probe_report {
    wm_text *page;
    wm_arena arena;
    const wm_probe_table *table;
    wm_label place; // " at x = 5 mm" or the like; may be empty
    wm_curves curves;
    wm_measured_list measured;
    wm_text *agreement_rows;
} wm_probe_report;

// probe_fields.c. Calls `draw` for up to three of a table's frequencies, and says so if there are more.
wm_status wm_report_some_frequencies(wm_probe_report *report, size_t count,
                                     wm_status (*draw)(const void *context, size_t frequency),
                                     const void *context);
// probe_place.c. The case may be NULL.
wm_label wm_probe_place(const wm_case *description, const char *name);
// probe_curves.c
// `number` counts the measured series of one plot.
wm_series wm_measured_series(const wm_measured *measured, size_t number);
wm_status wm_report_curves(wm_probe_report *report);
void wm_report_agreements(wm_text *page, const wm_text *rows);
// probe_resonances.c
void wm_report_resonances(wm_probe_report *report);
// probe_fields.c
wm_status wm_report_field(wm_probe_report *report);
// probe_pattern.c
wm_status wm_report_pattern(wm_probe_report *report);
