// The observed orders, and each run's distance from the extrapolated value.
#include "io/report/probes/curves.h"
#include "io/report/sweep/sweep.h"

#include <string.h>

enum { MOST_SERIES = 8 };

static void list_estimates(const wm_sweep_report *report, const wm_sweep_dimension *refined) {
    static const char *const headings[] = {"value",      "for",       "order", "extrapolated",
                                           "finest run", "its error", NULL};
    const wm_sweep_table *table = report->table;
    wm_page_begin_table(report->page, "Estimates",
                        "From the three finest runs, if they approach a limit from one side.", headings, 2);
    for (const wm_sweep_result *result = table->results; result < table->results + table->result_count;
         result++) {
        for (size_t series = 0; series < table->series_count; series++) {
            const size_t finest = (size_t)table->finest_run[series];
            const wm_label fixed = wm_sweep_run_label(report, finest, refined, NULL);
            const double limit = result->extrapolated[series], order = result->order[series];
            wm_markup(report->page, "<tr><td class='text'>%s</td><td class='text'>%s</td>", result->name,
                      fixed.text[0] ? fixed.text : "all runs");
            wm_page_cell(report->page, isnan(order) ? wm_number_label(order, 3) : wm_fixed_label(order, 2));
            wm_page_cell(report->page, wm_quantity_label(limit, result->unit, 7));
            wm_page_cell(report->page, wm_quantity_label(result->values[finest], result->unit, 7));
            wm_page_cell(report->page, wm_quantity_label(result->values[finest] - limit, result->unit, 2));
            wm_markup(report->page, "</tr>\n");
        }
    }
    wm_page_end_table(report->page);
}

// Fills two series: the runs' errors, and the fitted power law.
static wm_status trace_errors(wm_sweep_report *report, const wm_sweep_dimension *refined,
                              const wm_sweep_result *result, size_t series, wm_series pair[2]) {
    const wm_sweep_table *table = report->table;
    const size_t finest = (size_t)table->finest_run[series], count = refined->count, stride = refined->stride;
    const size_t start = finest - finest / stride % count * stride;
    const double limit = result->extrapolated[series], order = result->order[series];
    size_t *levels;
    const double *spacings;
    double *errors, *fitted;
    WM_TRY(wm_order_by(&report->arena, table->spacing + start, stride, count, &levels));
    WM_TRY(wm_gather(&report->arena, table->spacing + start, stride, levels, count, &spacings));
    WM_TAKE(&report->arena, errors, count);
    WM_TAKE(&report->arena, fitted, count);
    for (size_t place = 0; place < count; place++) {
        errors[place] = fabs(result->values[start + levels[place] * stride] - limit);
        fitted[place] =
            fabs(result->values[finest] - limit) * pow(spacings[place] / table->spacing[finest], order);
    }
    const wm_label fixed = wm_sweep_run_label(report, finest, refined, NULL);
    const wm_label label = wm_label_print("%s%sorder %.2f", fixed.text, fixed.text[0] ? ": " : "", order);
    pair[0] = (wm_series){label, spacings, fitted, count, WM_STYLE_DASHED_LINE, wm_colour_of_series(series)};
    pair[1] = (wm_series){{""}, spacings, errors, count, WM_STYLE_POINTS, wm_colour_of_series(series)};
    return WM_OK;
}

static wm_status draw_errors(wm_sweep_report *report, const wm_sweep_dimension *refined,
                             const wm_sweep_result *result) {
    const wm_sweep_table *table = report->table;
    wm_series lines[2 * MOST_SERIES];
    wm_plot plot = {
        .name = result->name,
        .caption = "less its extrapolated value, with the fitted power law.",
        .x = {.name = strcmp(table->spacing_unit, "m") == 0 ? "spacing" : refined->parameter->name,
              .unit = table->spacing_unit,
              .logarithmic = true},
        .y = {.name = "|error|", .unit = result->unit, .logarithmic = true},
        .series = lines};
    for (size_t series = 0; series < WM_MIN(table->series_count, MOST_SERIES); series++) {
        if (isnan(result->order[series]))
            continue;
        WM_TRY(trace_errors(report, refined, result, series, &lines[plot.series_count]));
        plot.series_count += 2;
    }
    return plot.series_count > 0 ? wm_plot_draw(&plot, wm_svg_back_end(report->page)) : WM_OK;
}

wm_status wm_report_sweep_convergence(wm_sweep_report *report) {
    const wm_sweep_dimension *refined = NULL;
    for (size_t number = 0; number < report->dimension_count; number++)
        if (strcmp(report->dimensions[number].parameter->method, "convergence") == 0)
            refined = &report->dimensions[number];
    if (!refined || report->table->series_count == 0 || report->table->result_count == 0)
        return WM_OK;
    wm_status status = WM_OK;
    wm_markup(report->page, "<h2>Convergence</h2>\n<div class='figures'>\n");
    list_estimates(report, refined);
    for (size_t index = 0; status == WM_OK && index < report->table->result_count; index++)
        status = draw_errors(report, refined, &report->table->results[index]);
    wm_markup(report->page, "</div>\n");
    return status;
}
