// The collected values over the swept parameters: curves, heat maps, or points.
#include "io/charts/heat_map.h"
#include "io/report/probes/curves.h"
#include "io/report/sweep/sweep.h"

#include <string.h>

enum { MOST_CURVES = 12, MOST_MAPS = 6, LEAST_MAP_SIDE = 3 };

static wm_measure measure_of(const wm_sweep_result *result) {
    return (wm_measure){.name = result->name, .unit = result->unit};
}

static wm_status draw_curves(wm_sweep_report *report, const wm_sweep_result *result,
                             const wm_sweep_dimension *across) {
    const size_t count = report->table->run_count / across->count;
    wm_series series[MOST_CURVES];
    for (size_t index = 0; index < count; index++) {
        const size_t start = wm_sweep_slice_start(report, across, NULL, index);
        series[index] = (wm_series){.label = wm_sweep_run_label(report, start, across, NULL),
                                    .x = across->places,
                                    .count = across->count,
                                    .style = across->measure.words ? WM_STYLE_POINTS : WM_STYLE_MARKED_LINE,
                                    .colour = wm_sweep_colour(index, count)};
        WM_TRY(wm_gather(&report->arena, result->values + start, across->stride, across->levels,
                         across->count, &series[index].y));
    }
    const wm_label caption = wm_label_print("= %s", result->expression);
    return wm_plot_draw(
        &(wm_plot){result->name, caption.text, across->measure, measure_of(result), series, count, NULL},
        wm_svg_back_end(report->page));
}

static wm_status draw_map(wm_sweep_report *report, const wm_sweep_result *result,
                          const wm_sweep_dimension *across, const wm_sweep_dimension *up, size_t slice) {
    const size_t start = wm_sweep_slice_start(report, across, up, slice);
    double *values;
    WM_TAKE(&report->arena, values, across->count * up->count);
    for (size_t row = 0; row < up->count; row++)
        for (size_t column = 0; column < across->count; column++)
            values[row * across->count + column] =
                result
                    ->values[start + up->levels[row] * up->stride + across->levels[column] * across->stride];
    const wm_label fixed = wm_sweep_run_label(report, start, across, up);
    const wm_label caption =
        wm_label_print("= %s%s%s", result->expression, fixed.text[0] ? ", for " : "", fixed.text);
    wm_range scale = WM_EMPTY_RANGE;
    wm_range_include(&scale, result->values, report->table->run_count, false);
    const wm_heat_map map = {.name = result->name,
                             .caption = caption.text,
                             .x = across->measure,
                             .y = up->measure,
                             .value = measure_of(result),
                             .x_values = across->places,
                             .y_values = up->places,
                             .columns = across->count,
                             .rows = up->count,
                             .values = values,
                             .scale = &scale};
    return wm_heat_map_draw(&map, wm_svg_back_end(report->page));
}

static wm_status draw_points(wm_sweep_report *report, const wm_sweep_result *result,
                             const wm_sweep_parameter *parameter) {
    wm_sweep_dimension across;
    WM_TRY(wm_sweep_dimension_make(&report->arena, parameter, report->table->run_count, 1, &across));
    wm_series series = {.x = across.places,
                        .count = across.count,
                        .style = WM_STYLE_POINTS,
                        .colour = wm_colour_of_series(0)};
    WM_TRY(wm_gather(&report->arena, result->values, 1, across.levels, across.count, &series.y));
    const wm_label caption = wm_label_print("= %s, in every run", result->expression);
    return wm_plot_draw(
        &(wm_plot){result->name, caption.text, across.measure, measure_of(result), &series, 1, NULL},
        wm_svg_back_end(report->page));
}

// A convergence axis comes first, then numbers before words, then the longer one.
static size_t merit(const wm_sweep_dimension *dimension, size_t run_count) {
    const bool converges = strcmp(dimension->parameter->method, "convergence") == 0;
    return dimension->count + run_count * (2U * converges + (dimension->parameter->values != NULL));
}

static const wm_sweep_dimension *best_dimension(const wm_sweep_report *report,
                                                const wm_sweep_dimension *taken) {
    const wm_sweep_dimension *best = NULL;
    const size_t runs = report->table->run_count;
    for (size_t number = 0; number < report->dimension_count; number++) {
        const wm_sweep_dimension *dimension = &report->dimensions[number];
        if (dimension != taken && !dimension->is_scattered &&
            (!best || merit(dimension, runs) > merit(best, runs)))
            best = dimension;
    }
    return best;
}

static wm_status draw_result(wm_sweep_report *report, const wm_sweep_result *result) {
    const wm_sweep_table *table = report->table;
    const wm_sweep_dimension *across = best_dimension(report, NULL), *up = best_dimension(report, across);
    const bool has_curves = across && table->run_count / across->count <= MOST_CURVES;
    const size_t maps = across && up ? table->run_count / across->count / up->count : 0;
    const bool has_maps = maps > 0 && maps <= MOST_MAPS &&
                          (!has_curves || (maps == 1 && WM_MIN(across->count, up->count) >= LEAST_MAP_SIDE));
    WM_TRY(has_curves ? draw_curves(report, result, across) : WM_OK);
    for (size_t slice = 0; has_maps && slice < maps; slice++)
        WM_TRY(draw_map(report, result, across, up, slice));
    for (size_t index = 0; !has_curves && !has_maps && index < table->parameter_count; index++)
        if (table->shape[table->parameters[index].axis] > 1)
            WM_TRY(draw_points(report, result, &table->parameters[index]));
    return WM_OK;
}

wm_status wm_report_sweep_results(wm_sweep_report *report) {
    if (report->table->result_count == 0 || report->dimension_count == 0)
        return WM_OK;
    wm_status status = WM_OK;
    wm_markup(report->page, "<h2>Results</h2>\n<div class='figures'>\n");
    for (size_t index = 0; status == WM_OK && index < report->table->result_count; index++)
        status = draw_result(report, &report->table->results[index]);
    wm_markup(report->page, "</div>\n");
    return status;
}
