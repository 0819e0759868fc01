// The charts and tables of probes, for a run's report or a picture.
#pragma once

#include "io/charts/plot.h"
#include "io/report/page/page.h"
#include "io/report/probes/measured.h"

#include <fnmatch.h>

// Appends the figures and tables of all probes. The case may be NULL.
wm_status wm_report_probes(wm_text *page, const wm_case *description, const char *results_path);

// Draws the report's charts of one probe on a new canvas, and the Q of resonances as points. `only` may be
// NULL. Close the canvas after a failure too.
wm_status wm_probe_draw(const wm_probe_table *table, const char *only, int width, wm_canvas *canvas);

// One probe on its way into the page.
typedef struct wm_probe_report {
    wm_text *page;
    wm_back_end back_end;
    bool is_picture; // only the charts are kept, and not the page
    wm_arena arena;
    const wm_probe_table *table;
    const char *only; // a pattern, as the shell's, for the columns to draw; NULL for those that matter
    wm_label place;   // " at x = 5 mm" or the like; may be empty
    wm_curves curves;
    wm_measured_list measured;
    wm_text *agreement_rows;
} wm_probe_report;

static inline bool wm_report_shows(const wm_probe_report *report, const char *column) {
    return !report->only || fnmatch(report->only, column, 0) == 0;
}

// The case may be NULL.
wm_label wm_probe_place(const wm_case *description, const char *name);
// Calls `draw` for up to three of a table's frequencies, and says so if there are more.
wm_status wm_report_some_frequencies(wm_probe_report *report, size_t count,
                                     wm_status (*draw)(const void *context, size_t frequency),
                                     const void *context);
// `number` counts the measured series of one plot.
wm_series wm_measured_series(const wm_measured *measured, size_t number);
void wm_report_agreements(wm_text *page, const wm_text *rows);

// Each of the rest takes a table that has a row. The first draws the solves of a repeated table side by side,
// where each is a curve, and makes `rest` an ordinary table: the last solve, or the one row of each.
wm_status wm_report_history(wm_probe_report *report, wm_probe_table *rest);
wm_status wm_report_field(wm_probe_report *report);
wm_status wm_report_pattern(wm_probe_report *report);
wm_status wm_report_families(wm_probe_report *report);
// These need the report's curves. The first two make a series and a plot over their axis.
wm_series wm_report_series(const wm_probe_report *report, wm_label label, const double *values,
                           size_t number);
wm_status wm_report_plot(const wm_probe_report *report, wm_measure y, const wm_series *series, size_t count,
                         const char *caption);
wm_status wm_report_curves(wm_probe_report *report);
wm_status wm_report_network(wm_probe_report *report);
void wm_report_resonances(wm_probe_report *report);
