#include "io/charts/plot.h"

#include "io/charts/thinning.h"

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

static wm_chart lay_out(const wm_plot *plot, wm_back_end out) {
    wm_range across = WM_EMPTY_RANGE, up = WM_EMPTY_RANGE;
    double margin = 0;
    for (const wm_series *series = plot->series; series < plot->series + plot->series_count; series++) {
        if (series->style == WM_STYLE_MEASURED)
            continue;
        wm_range_include(&across, series->x, series->count, plot->x.logarithmic);
        margin = has_marks(series) ? 0.04 : margin;
    }
    const wm_axis x = wm_axis_make(&plot->x, across, margin, WM_MOST_TICKS);
    for (size_t index = 0; index < plot->series_count; index++) {
        const wm_series series = visible_part(&plot->series[index], &x);
        wm_range_include(&up, series.y, series.count, plot->y.logarithmic);
    }
    if (plot->y.logarithmic)
        up.low = fmax(up.low, least_logarithmic_share * up.high);
    const wm_axis y = wm_axis_make(&plot->y, up, 0.05, WM_MOST_TICKS);
    return wm_chart_lay_out(out, &x, &y, 0);
}

static wm_pen pen_of(const wm_series *series, bool is_dense) {
    return (wm_pen){series->colour,
                    is_dense                             ? 0.7
                    : series->style == WM_STYLE_MEASURED ? 1.1
                                                         : 1.6,
                    series->style == WM_STYLE_DASHED_LINE};
}

static void draw_mark(const wm_chart *chart, const wm_series *series, wm_spot spot) {
    chart->out.circle(chart->out.self, series->colour, series->style != WM_STYLE_MEASURED, spot, 2.7);
}

static wm_status draw_series(const wm_chart *chart, const wm_series *whole) {
    const wm_series series = visible_part(whole, &chart->x);
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_spot *spots = NULL;
    WM_TAKE(&scratch, spots, series.count);
    for (size_t index = 0; index < series.count; index++) {
        const double y = series.y[index];
        spots[index] = wm_chart_spot(chart, series.x[index], y > 0 ? fmax(y, chart->y.range.low) : y);
        if (has_marks(&series) && wm_spot_is_finite(spots[index]))
            draw_mark(chart, &series, spots[index]);
    }
    const size_t kept = has_line(&series) ? wm_thin(spots, series.count, 1.0 / STRIPS_PER_PIXEL) : 0;
    double climb = 0;
    for (size_t index = 1; index < kept; index++)
        climb += fmax(fabs(spots[index].y - spots[index - 1].y), 0);
    // A line that swings up and down all the time would be a blot at the full width.
    if (has_line(&series))
        chart->out.line(chart->out.self, pen_of(&series, climb > DENSE_CLIMB * chart->frame.height), spots,
                        kept);
    return WM_OK;
}

// A browser without Helvetica falls back on the wider font of a canvas, at its full size.
static double entry_width(const wm_series *series) {
    const wm_label label = wm_label_shorten(series->label.text, LONGEST_LABEL);
    return label.text[0] ? LEGEND_SAMPLE + 6 + wm_text_width(label.text) / WM_CANVAS_TEXT_SCALE + LEGEND_GAP
                         : 0;
}

// A legend of several rows has columns of this width; for one of a single row it is 0.
static double legend_column_width(const wm_chart *chart, const wm_plot *plot) {
    double total = 0, widest = 0;
    for (size_t index = 0; index < plot->series_count; index++) {
        total += entry_width(&plot->series[index]);
        widest = fmax(widest, entry_width(&plot->series[index]));
    }
    return chart->frame.left + total - LEGEND_GAP > chart->out.width ? widest : 0;
}

static void draw_entry(const wm_chart *chart, const wm_series *series, wm_spot start) {
    if (has_line(series))
        chart->out.line(chart->out.self, pen_of(series, false),
                        (wm_spot[]){start, {start.x + LEGEND_SAMPLE, start.y}}, 2);
    if (has_marks(series))
        draw_mark(chart, series, (wm_spot){start.x + LEGEND_SAMPLE / 2.0, start.y});
    wm_chart_write(chart, (wm_spot){start.x + LEGEND_SAMPLE + 6, start.y}, 0,
                   wm_label_shorten(series->label.text, LONGEST_LABEL).text);
}

// The legend stands above the frame, where it hides nothing. Gives its height.
static double set_legend(const wm_chart *chart, const wm_plot *plot, bool draws) {
    const double column_width = legend_column_width(chart, plot), left = chart->frame.left;
    const bool has_title = plot->legend_title && plot->legend_title[0];
    wm_spot spot = {left, LEGEND_ROW / 2.0};
    if (has_title && draws)
        wm_chart_write(chart, spot, 0, wm_label_shorten(plot->legend_title, LONGEST_LABEL).text);
    spot.y += has_title * LEGEND_ROW;
    for (size_t index = 0; index < plot->series_count; index++) {
        const wm_series series = visible_part(&plot->series[index], &chart->x);
        const double width = entry_width(&series);
        if (width == 0)
            continue;
        if (spot.x > left && spot.x + width - LEGEND_GAP > chart->out.width)
            spot = (wm_spot){left, spot.y + LEGEND_ROW};
        if (draws)
            draw_entry(chart, &series, spot);
        spot.x += fmax(width, column_width);
    }
    return spot.y + LEGEND_ROW / 2.0;
}

wm_status wm_plot_draw(const wm_plot *plot, wm_back_end out) {
    wm_chart chart = lay_out(plot, out);
    chart.frame.top = set_legend(&chart, plot, false) + 6;
    wm_chart_begin(&chart, wm_label_print("%s against %s", plot->y.name, plot->x.name).text);
    set_legend(&chart, plot, true);
    wm_chart_draw_grid(&chart);
    wm_status status = WM_OK;
    for (size_t index = 0; status == WM_OK && index < plot->series_count; index++)
        status = draw_series(&chart, &plot->series[index]);
    wm_chart_finish(&chart, plot->name, plot->caption);
    return status;
}
