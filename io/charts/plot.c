#include "io/charts/plot.h"

#include "io/charts/thinning.h"

#include <stdlib.h>

enum {
    STRIPS_PER_PIXEL = 2,
    MOST_MARKS = 80,
    DENSE_CLIMB = 8,
    LEGEND_ROW = 18,
    LEGEND_SAMPLE = 22,
    LEGEND_GAP = 12,
    LONGEST_LABEL = 60
};

// A logarithmic axis stops this far below the largest value, where there is only rounding left.
static const double least_logarithmic_share = 1e-16;

// The part of a series that lies within the range.
static wm_series clip(wm_series series, wm_range range) {
    for (; series.count > 0 && series.x[0] < range.low; series.count--)
        series.x++, series.y++;
    while (series.count > 0 && series.x[series.count - 1] > range.high)
        series.count--;
    return series;
}

static wm_series visible_part(const wm_series *series, const wm_axis *x) {
    const double slack = 1e-9 * (x->range.high - x->range.low);
    const wm_range range = {x->range.low - slack, x->range.high + slack};
    return series->style == WM_STYLE_MEASURED ? clip(*series, range) : *series;
}

static bool has_marks(const wm_series *series) {
    return series->style == WM_STYLE_POINTS ||
           ((series->style == WM_STYLE_MARKED_LINE || series->style == WM_STYLE_MEASURED) &&
            series->count <= MOST_MARKS);
}

static bool has_line(const wm_series *series) {
    return series->style == WM_STYLE_MEASURED ? !has_marks(series) : series->style != WM_STYLE_POINTS;
}

static wm_chart lay_out(const wm_plot *plot) {
    wm_range across = WM_EMPTY_RANGE, up = WM_EMPTY_RANGE;
    double margin = 0;
    for (const wm_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        if (series->style == WM_STYLE_MEASURED)
            continue;
        wm_range_include(&across, series->x, series->count, plot->x.logarithmic);
        margin = has_marks(series) ? 0.04 : margin;
    }
    const wm_axis x = wm_axis_make(&plot->x, across, margin, WM_MOST_X_TICKS);
    for (size_t index = 0; index < plot->series_count; index++) {
        const wm_series series = visible_part(&plot->series[index], &x);
        wm_range_include(&up, series.y, series.count, plot->y.logarithmic);
    }
    if (plot->y.logarithmic)
        up.low = fmax(up.low, least_logarithmic_share * up.high);
    const wm_axis y = wm_axis_make(&plot->y, up, 0.05, WM_MOST_Y_TICKS);
    return wm_chart_lay_out(&x, &y, 0);
}

static void begin_line(wm_text *svg, const wm_series *series, bool is_dense) {
    wm_markup(
        svg,
        "<path fill='none' stroke='%s' stroke-width='%g' stroke-linejoin='round' stroke-linecap='round' ",
        wm_colour_label(series->colour).text,
        is_dense                             ? 0.7
        : series->style == WM_STYLE_MEASURED ? 1.1
                                             : 1.6);
    wm_markup(svg, series->style == WM_STYLE_DASHED_LINE ? "stroke-dasharray='5 5' d='" : "d='");
}

static void draw_mark(wm_text *svg, const wm_series *series, double x, double y) {
    const wm_label colour = wm_colour_label(series->colour);
    wm_markup(svg, "<circle cx='%.1f' cy='%.1f' r='2.7' fill='%s' stroke='%s'/>\n", x, y,
              series->style == WM_STYLE_MEASURED ? "none" : colour.text, colour.text);
}

static double height_of(const wm_chart *chart, double value) {
    return wm_chart_y(chart, value < chart->y.range.low && value > 0 ? chart->y.range.low : value);
}

static wm_status draw_line(wm_chart *chart, const wm_series *series) {
    double *strips = calloc(2 * series->count + 1, sizeof *strips);
    WM_TRY_MEMORY(strips);
    double *heights = strips + series->count;
    for (size_t index = 0; index < series->count; index++) {
        strips[index] = STRIPS_PER_PIXEL * wm_chart_x(chart, series->x[index]);
        heights[index] = height_of(chart, series->y[index]);
    }
    wm_kept_points kept = {0};
    const wm_status status = wm_thin(strips, heights, series->count, &kept);
    double climb = 0;
    for (size_t at = 1; at < kept.count; at++)
        climb += fabs(heights[kept.items[at].index] - heights[kept.items[at - 1].index]);
    // A line that swings up and down all the time would be a blot at the full width.
    begin_line(&chart->svg, series, climb > DENSE_CLIMB * chart->height);
    // The step of no length makes a dot of a point between two gaps.
    for (size_t at = 0; at < kept.count; at++)
        wm_markup(&chart->svg, kept.items[at].after_gap ? "M%.1f %.1fh0" : "L%.1f %.1f",
                  strips[kept.items[at].index] / STRIPS_PER_PIXEL, heights[kept.items[at].index]);
    wm_markup(&chart->svg, "'/>\n");
    free(kept.items);
    free(strips);
    return status;
}

static wm_status draw_series(wm_chart *chart, const wm_series *whole) {
    const wm_series series = visible_part(whole, &chart->x);
    WM_TRY(has_line(&series) ? draw_line(chart, &series) : WM_OK);
    for (size_t index = 0; has_marks(&series) && index < series.count; index++) {
        const double x = wm_chart_x(chart, series.x[index]), y = height_of(chart, series.y[index]);
        if (isfinite(x) && isfinite(y))
            draw_mark(&chart->svg, &series, x, y);
    }
    return WM_OK;
}

static double entry_width(const wm_series *series) {
    const wm_label label = wm_label_shorten(series->label.text, LONGEST_LABEL);
    return label.text[0] ? LEGEND_SAMPLE + 6 + wm_text_width(label.text) + LEGEND_GAP : 0;
}

// A legend of several rows has columns of this width; for one of a single row it is 0.
static double legend_column_width(const wm_chart *chart, const wm_plot *plot) {
    double total = 0, widest = 0;
    for (size_t index = 0; index < plot->series_count; index++) {
        total += entry_width(&plot->series[index]);
        widest = fmax(widest, entry_width(&plot->series[index]));
    }
    return chart->left + total - LEGEND_GAP > WM_CHART_WIDTH ? widest : 0;
}

// The legend stands above the frame, where it hides nothing. Gives its height.
static double draw_legend(wm_chart *chart, const wm_plot *plot) {
    const double column_width = legend_column_width(chart, plot);
    double x = chart->left, y = LEGEND_ROW / 2.0;
    if (plot->legend_title && plot->legend_title[0]) {
        wm_chart_write(chart, x, y, "start", wm_label_shorten(plot->legend_title, LONGEST_LABEL).text);
        y += LEGEND_ROW;
    }
    for (size_t index = 0; index < plot->series_count; index++) {
        const wm_series series = visible_part(&plot->series[index], &chart->x);
        const wm_label label = wm_label_shorten(series.label.text, LONGEST_LABEL);
        const double width = entry_width(&series);
        if (!label.text[0])
            continue;
        if (x > chart->left && x + width - LEGEND_GAP > WM_CHART_WIDTH)
            x = chart->left, y += LEGEND_ROW;
        if (has_line(&series)) {
            begin_line(&chart->svg, &series, false);
            wm_markup(&chart->svg, "M%.1f %gh%d'/>\n", x, y, LEGEND_SAMPLE);
        }
        if (has_marks(&series))
            draw_mark(&chart->svg, &series, x + LEGEND_SAMPLE / 2.0, y);
        wm_chart_write(chart, x + LEGEND_SAMPLE + 6, y, "start", label.text);
        x += fmax(width, column_width);
    }
    return y + LEGEND_ROW / 2.0;
}

wm_status wm_plot_draw(const wm_plot *plot, wm_text *page) {
    wm_chart chart = lay_out(plot), legend = chart;
    chart.top = draw_legend(&legend, plot) + 6;
    wm_chart_begin(&chart, wm_label_print("%s against %s", plot->y.name, plot->x.name).text);
    wm_markup_include(&chart.svg, &legend.svg);
    wm_text_free(&legend.svg);
    wm_chart_draw_grid(&chart);
    wm_status status = WM_OK;
    for (size_t index = 0; status == WM_OK && index < plot->series_count; index++)
        status = draw_series(&chart, &plot->series[index]);
    wm_chart_finish(&chart, plot->name, plot->caption, page);
    return status;
}
