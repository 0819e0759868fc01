// The resonances of a periodic case over the swept wavevector.
#include "engine/case/fdtd.h"
#include "io/report/sweep/sweep.h"

enum { MOST_SERIES = 6 };
// A row holds the run, the frequency and Q.
enum { RUN, FREQUENCY };

// Bands cross, so the modes are points and not curves.
static wm_status gather_modes(wm_sweep_report *report, const wm_probe_table *modes,
                              const wm_sweep_dimension *across, size_t start, wm_series *series) {
    const size_t rows = wm_probe_table_rows(modes);
    double *places = NULL, *frequencies = NULL;
    WM_TAKE(&report->arena, places, rows);
    WM_TAKE(&report->arena, frequencies, rows);
    series->x = places;
    series->y = frequencies;
    for (size_t row = 0; row < rows; row++) {
        const double *values = &modes->values.items[row * modes->column_count];
        for (size_t place = 0; place < across->count; place++)
            if (values[RUN] == (double)(start + across->levels[place] * across->stride)) {
                places[series->count] = across->places[place];
                frequencies[series->count++] = values[FREQUENCY];
            }
    }
    return WM_OK;
}

static wm_status draw_diagram(wm_sweep_report *report, const wm_probe_table *modes,
                              const wm_sweep_dimension *across) {
    const size_t all = report->table->run_count / across->count, count = WM_MIN(all, MOST_SERIES);
    wm_series series[MOST_SERIES];
    for (size_t index = 0; index < count; index++) {
        const size_t start =
            wm_sweep_slice_start(report, across, NULL, count > 1 ? index * (all - 1) / (count - 1) : 0);
        series[index] = (wm_series){.label = wm_sweep_run_label(report, start, across, NULL),
                                    .style = WM_STYLE_POINTS,
                                    .colour = wm_sweep_colour(index, count)};
        WM_TRY(gather_modes(report, modes, across, start, &series[index]));
    }
    const wm_label caption = count == all
                                 ? wm_label_print("Every resonance that each run found.")
                                 : wm_label_print("The resonances in %zu of %zu sets of runs.", count, all);
    const wm_plot plot = {.name = modes->name,
                          .caption = caption.text,
                          .x = across->measure,
                          .y = {.name = "frequency", .unit = "Hz"},
                          .series = series,
                          .series_count = count};
    return wm_plot_draw(&plot, wm_svg_back_end(report->page));
}

wm_status wm_report_band_diagrams(wm_sweep_report *report) {
    const wm_case *description = report->description;
    if (!description || !description->fdtd || !description->fdtd->bloch.given || report->dimension_count == 0)
        return WM_OK;
    // The wavevector is taken to be what has the most values.
    const wm_sweep_dimension *across = report->dimensions;
    for (size_t index = 1; index < report->dimension_count; index++)
        across = report->dimensions[index].count > across->count ? &report->dimensions[index] : across;
    const wm_probe_tables *probes = &report->table->probes;
    size_t drawn = 0;
    wm_status status = WM_OK;
    for (size_t index = 0; status == WM_OK && index < probes->list.count; index++) {
        const wm_probe_table *table = probes->list.items[index];
        if (table->kind != WM_RESONANCES_TABLE || table->repeated || wm_probe_table_rows(table) == 0)
            continue;
        if (drawn++ == 0)
            wm_markup(report->page, "<h2>Band diagram</h2>\n<div class='figures'>\n");
        status = draw_diagram(report, table, across);
    }
    if (drawn > 0)
        wm_markup(report->page, "</div>\n");
    return status;
}
