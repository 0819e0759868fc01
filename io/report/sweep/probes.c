// Each probe's curves from several runs, in one plot for each column.
#include "io/report/probes/probes.h"
#include "io/report/sweep/sweep.h"

#include <stdlib.h>

enum { MOST_RUNS = 12, MOST_PLOTS = 24 };

typedef struct family {
    const wm_probe_table *table;
    size_t count, run_count; // the runs that are drawn, and all that have rows
    size_t runs[MOST_RUNS];
    wm_curves curves[MOST_RUNS];
    wm_measured_list *measured;
} family;

// Takes runs that are evenly spread, with the first and the last. Resonances, fields, patterns and
// radargrams give none.
static wm_status choose_runs(wm_sweep_report *report, family *runs) {
    const wm_probe_table *table = runs->table;
    const size_t rows = wm_probe_table_rows(table);
    if (table->kind == WM_RESONANCES_TABLE)
        return WM_OK;
    for (size_t first = 0; first < rows; first = wm_table_group_end(table, 0, first))
        runs->run_count++;
    const size_t wanted = WM_MIN(runs->run_count, MOST_RUNS);
    for (size_t first = 0, seen = 0, end = 0; first < rows && runs->count < wanted; first = end, seen++) {
        end = wm_table_group_end(table, 0, first);
        if (wanted > 1 && seen != runs->count * (runs->run_count - 1) / (wanted - 1))
            continue;
        const double run = wm_table_cell(table, first, 0);
        wm_probe_table part;
        WM_TRY(wm_table_cut(&report->arena, table, 0, first, end, &part));
        part.repeated = table->repeated;
        if (wm_table_repeats_axis(&part) || !(run >= 0 && run < (double)report->table->run_count))
            break;
        runs->runs[runs->count] = (size_t)run;
        WM_TRY(wm_curves_make(&report->arena, &part, &runs->curves[runs->count++]));
    }
    return WM_OK;
}

static wm_status draw_column(wm_sweep_report *report, const family *runs, size_t column) {
    const wm_curves *first = &runs->curves[0];
    wm_series *series;
    size_t count = 0;
    WM_TAKE(&report->arena, series, runs->count + runs->measured->count);
    for (; count < runs->count; count++) {
        const wm_curves *curves = &runs->curves[count];
        series[count] = (wm_series){wm_sweep_key(report, &runs->runs[count]),
                                    curves->axis.values,
                                    curves->items[column].values,
                                    curves->rows,
                                    WM_STYLE_LINE,
                                    wm_sweep_colour(count, runs->count)};
    }
    for (size_t index = 0, drawn = 0; index < runs->measured->count; index++)
        if (runs->measured->items[index].of == &first->items[column])
            series[count++] = wm_measured_series(&runs->measured->items[index], drawn++);
    const wm_label name = wm_words_label(first->items[column].name);
    const wm_label caption =
        runs->count == runs->run_count
            ? wm_label_print("%s in each finished run.", name.text)
            : wm_label_print("%s in %zu of %zu runs.", name.text, runs->count, runs->run_count);
    const wm_label names = wm_sweep_key(report, NULL);
    const wm_plot plot = {.name = first->name,
                          .caption = caption.text,
                          .x = {.name = first->axis.name, .unit = first->axis.unit},
                          .y = {.name = name.text, .unit = first->items[column].unit},
                          .series = series,
                          .series_count = count,
                          .legend_title = names.text};
    return wm_plot_draw(&plot, wm_svg_back_end(report->page));
}

// Scattering parameters are shown in decibels, and impedances as resistance and reactance.
static bool is_shown(const wm_curve *curve, const wm_probe_table *table) {
    if (curve->part == WM_PART_WHOLE)
        return true;
    if (table->kind == WM_IMPEDANCE_TABLE)
        return curve->part == WM_PART_CARTESIAN;
    return curve->part != WM_PART_CARTESIAN && table->kind != WM_S_PARAMETERS_TABLE;
}

static wm_status draw_family(wm_sweep_report *report, const wm_probe_table *table, size_t *plots) {
    WM_SCOPED(wm_list_free) wm_measured_list measured = {0};
    family *runs = &(family){.table = table, .measured = &measured};
    WM_TRY(choose_runs(report, runs));
    if (runs->count > 0 && report->description)
        WM_TRY(wm_measured_load(&report->arena, report->description, &runs->curves[0], &measured));
    for (size_t column = 0; runs->count > 0 && column < runs->curves[0].count; column++) {
        if (!is_shown(&runs->curves[0].items[column], runs->table))
            continue;
        if (++*plots == 1)
            wm_markup(report->page, "<h2>Probes</h2>\n<div class='figures'>\n");
        const size_t stored = wm_table_column(runs->table, runs->curves[0].items[column].name);
        if (*plots <= MOST_PLOTS && stored > 0 && wm_sweep_is_scan(report, runs->table))
            WM_TRY(wm_report_sweep_scan(report, runs->table, stored));
        WM_TRY(*plots <= MOST_PLOTS ? draw_column(report, runs, column) : WM_OK);
    }
    return WM_OK;
}

static wm_status draw_families(wm_sweep_report *report, const wm_probe_tables *probes, size_t *plots) {
    for (size_t index = 0; index < probes->list.count; index++)
        WM_TRY(draw_family(report, probes->list.items[index], plots));
    return WM_OK;
}

wm_status wm_report_sweep_probes(wm_sweep_report *report) {
    size_t plots = 0;
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables long_traces = {0};
    wm_status status = draw_families(report, &report->table->probes, &plots);
    if (status == WM_OK)
        status = wm_sweep_load_long_traces(report, &long_traces);
    if (status == WM_OK)
        status = draw_families(report, &long_traces, &plots);
    if (plots > MOST_PLOTS)
        wm_markup(report->page,
                  "<p class='note'>%zu more columns are not drawn; sweep.h5 holds them all.</p>\n",
                  plots - MOST_PLOTS);
    if (plots > 0)
        wm_markup(report->page, "</div>\n");
    return status;
}
