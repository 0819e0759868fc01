#include "io/charts/heat_map.h"

enum {
    BAR_GAP = 12,
    BAR_WIDTH = 14,
    BAR_STEPS = 64,
    MOST_SHAPES = 2500,
    MOST_PIXELS = 640,
    LEAST_SIDE = 110
};

static const wm_colour missing = {225, 227, 230};

typedef struct painting {
    const wm_heat_map *map;
    wm_chart chart;
    wm_axis scale;
    wm_colour_map colours;
} painting;

static void choose_scale(painting *work) {
    const wm_heat_map *map = work->map;
    wm_range range = map->scale ? *map->scale : WM_EMPTY_RANGE;
    if (!map->scale)
        wm_range_include(&range, map->values, map->columns * map->rows, map->value.logarithmic);
    const bool is_signed = range.low < 0 && range.high > 0;
    if (is_signed)
        range = (wm_range){fmin(range.low, -range.high), fmax(-range.low, range.high)};
    work->colours = is_signed ? WM_MAP_BALANCE : map->is_field ? WM_MAP_EMBER : WM_MAP_OCEAN;
    work->scale = wm_axis_make(&map->value, range, 0, 6);
}

static wm_axis make_axis(const wm_heat_map *map, const wm_measure *measure, const double *values,
                         size_t count) {
    if (!map->is_field)
        return wm_axis_of_list(measure, values, count, WM_MOST_TICKS);
    const double half_cell = (values[count - 1] - values[0]) / (double)(2 * WM_MAX(count - 1, 1));
    const wm_range range = {values[0] - half_cell, values[count - 1] + half_cell};
    return wm_axis_make(measure, range, WM_EXACT_RANGE, 6);
}

static void lay_out(painting *work, wm_back_end out) {
    const wm_heat_map *map = work->map;
    const wm_axis x = make_axis(map, &map->x, map->x_values, map->columns);
    const wm_axis y = make_axis(map, &map->y, map->y_values, map->rows);
    work->chart =
        wm_chart_lay_out(out, &x, &y, BAR_GAP + BAR_WIDTH + wm_tick_labels_width(&work->scale) + 32);
    if (map->hangs_down)
        work->chart.y.range = (wm_range){y.range.high, y.range.low};
    if (!map->is_field || map->hangs_down)
        return;
    // A very long region is stretched, to leave room for its labels.
    const double aspect = (y.range.high - y.range.low) / (x.range.high - x.range.low);
    wm_rectangle *frame = &work->chart.frame;
    const double full_width = frame->width;
    frame->height = round(fmax(fmin(full_width * aspect, 1.25 * frame->height), LEAST_SIDE));
    frame->width = round(fmax(fmin(frame->height / aspect, full_width), LEAST_SIDE));
    frame->left += floor((full_width - frame->width) / 2);
}

static wm_colour colour_of(const painting *work, double value) {
    const double share = wm_axis_share(&work->scale, value);
    return isnan(share) ? missing : wm_colour_map_at(work->colours, share);
}

// With decimals that resolve a hundredth of the scale.
static wm_label cell_label(const wm_axis *scale, double value) {
    const double decimals = ceil(2 - log10((scale->range.high - scale->range.low) / scale->unit_size));
    return wm_is_drawable(value, false) ? wm_fixed_label(value / scale->unit_size, (int)fmax(decimals, 0))
                                        : wm_number_label(value, 3);
}

static void draw_cells(const painting *work) {
    const wm_heat_map *map = work->map;
    const wm_back_end *out = &work->chart.out;
    const wm_rectangle frame = work->chart.frame;
    const double width = frame.width / (double)map->columns, height = frame.height / (double)map->rows;
    for (size_t cell = 0; cell < map->columns * map->rows; cell++) {
        const size_t column = cell % map->columns, row = cell / map->columns;
        const double x = frame.left + (double)column * width;
        const double y = frame.top + (double)(map->rows - 1 - row) * height;
        const wm_colour colour = colour_of(work, map->values[cell]);
        out->box(out->self, colour, true, (wm_rectangle){x, y, width, height});
        const wm_label label = cell_label(&work->scale, map->values[cell]);
        const bool is_dark = 0.3 * colour.red + 0.59 * colour.green + 0.11 * colour.blue < 140;
        if (width >= 44 && height >= 20 && wm_text_width(label.text) <= width)
            out->text(out->self, is_dark ? WM_WHITE : WM_INK,
                      (wm_lettering){WM_CHART_FONT_SIZE, .align = 0.5},
                      (wm_spot){x + width / 2, y + height / 2}, label.text);
    }
}

static wm_status draw_image(const painting *work) {
    const wm_heat_map *map = work->map;
    const size_t width = WM_MIN(map->columns, MOST_PIXELS), height = WM_MIN(map->rows, MOST_PIXELS);
    WM_SCOPED(wm_canvas_close) wm_canvas canvas = {0};
    WM_TRY(wm_canvas_open((int)width, (int)height, &canvas));
    for (size_t pixel = 0; pixel < width * height; pixel++) {
        const size_t column = (2 * (pixel % width) + 1) * map->columns / (2 * width);
        const size_t from_top = (2 * (pixel / width) + 1) * map->rows / (2 * height);
        const size_t row = map->hangs_down ? from_top : map->rows - 1 - from_top;
        canvas.pixels[pixel] = colour_of(work, map->values[row * map->columns + column]);
    }
    return work->chart.out.image(work->chart.out.self, work->chart.frame, &canvas);
}

static void draw_bar(const painting *work) {
    const wm_chart *chart = &work->chart;
    const wm_rectangle frame = chart->frame,
                       bar = {frame.left + frame.width + BAR_GAP, frame.top, BAR_WIDTH, frame.height};
    const double right = bar.left + bar.width;
    // Each step covers those below it, so no seams show.
    for (int step = BAR_STEPS; step > 0; step--) {
        const double height = bar.height * step / BAR_STEPS;
        chart->out.box(chart->out.self, wm_colour_map_at(work->colours, (step - 0.5) / BAR_STEPS), true,
                       (wm_rectangle){bar.left, bar.top + bar.height - height, bar.width, height});
    }
    chart->out.box(chart->out.self, WM_INK, false, bar);
    const wm_ticks *ticks = &work->scale.ticks;
    for (int tick = 0; tick < ticks->count; tick++) {
        const double y = bar.top + bar.height * (1 - wm_axis_share(&work->scale, ticks->values[tick]));
        wm_chart_rule(chart, WM_INK, (wm_spot){right, y}, 4, 0);
        wm_chart_write(chart, (wm_spot){right + 7, y}, 0, ticks->labels[tick].characters);
    }
    wm_chart_write_upright(chart, right + wm_tick_labels_width(&work->scale) + 20, work->scale.title.text);
}

wm_status wm_heat_map_draw(const wm_heat_map *map, wm_back_end out) {
    painting work = {.map = map};
    choose_scale(&work);
    lay_out(&work, out);
    wm_chart_begin(&work.chart,
                   wm_label_print("%s over %s and %s", map->value.name, map->x.name, map->y.name).text);
    wm_status status = WM_OK;
    if (map->is_field || map->columns * map->rows > MOST_SHAPES)
        status = draw_image(&work);
    else
        draw_cells(&work);
    draw_bar(&work);
    wm_chart_finish(&work.chart, map->name, map->caption);
    return status;
}
