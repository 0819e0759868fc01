#include "io/charts/heat_map.h"

#include "io/render/pictures.h"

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
        return wm_axis_of_list(measure, values, count, WM_MOST_X_TICKS);
    const double half_cell = (values[count - 1] - values[0]) / (double)(2 * WM_MAX(count - 1, 1));
    const wm_range range = {values[0] - half_cell, values[count - 1] + half_cell};
    return wm_axis_make(measure, range, WM_EXACT_RANGE, 6);
}

static void lay_out(painting *work) {
    const wm_heat_map *map = work->map;
    const wm_axis x = make_axis(map, &map->x, map->x_values, map->columns);
    const wm_axis y = make_axis(map, &map->y, map->y_values, map->rows);
    wm_chart *chart = &work->chart;
    *chart = wm_chart_lay_out(&x, &y, BAR_GAP + BAR_WIDTH + wm_tick_labels_width(&work->scale) + 32);
    if (map->hangs_down)
        chart->y.range = (wm_range){y.range.high, y.range.low};
    if (!map->is_field || map->hangs_down)
        return;
    // A very long region is stretched, to leave room for its labels.
    const double aspect = (y.range.high - y.range.low) / (x.range.high - x.range.low);
    const double full_width = chart->width;
    chart->height = round(fmax(fmin(full_width * aspect, 1.25 * WM_FRAME_HEIGHT), LEAST_SIDE));
    chart->width = round(fmax(fmin(chart->height / aspect, full_width), LEAST_SIDE));
    chart->left += floor((full_width - chart->width) / 2);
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

static void draw_cells(painting *work) {
    const wm_heat_map *map = work->map;
    wm_chart *chart = &work->chart;
    const double width = chart->width / (double)map->columns, height = chart->height / (double)map->rows;
    for (size_t cell = 0; cell < map->columns * map->rows; cell++) {
        const size_t column = cell % map->columns, row = cell / map->columns;
        const double x = chart->left + (double)column * width;
        const double y = chart->top + (double)(map->rows - 1 - row) * height;
        const wm_colour colour = colour_of(work, map->values[cell]);
        wm_markup(
            &chart->svg,
            "<rect x='%.2f' y='%.2f' width='%.2f' height='%.2f' fill='%s' shape-rendering='crispEdges'/>\n",
            x, y, width, height, wm_colour_label(colour).text);
        const wm_label label = cell_label(&work->scale, map->values[cell]);
        if (width < 44 || height < 20 || wm_text_width(label.text) > width)
            continue;
        const bool is_dark = 0.3 * colour.red + 0.59 * colour.green + 0.11 * colour.blue < 140;
        wm_markup(&chart->svg, "<g fill='%s'>", is_dark ? "#fff" : "#000");
        wm_chart_write(chart, x + width / 2, y + height / 2, "middle", label.text);
        wm_markup(&chart->svg, "</g>");
    }
}

static wm_status draw_image(painting *work) {
    const wm_heat_map *map = work->map;
    wm_chart *chart = &work->chart;
    const size_t width = WM_MIN(map->columns, MOST_PIXELS), height = WM_MIN(map->rows, MOST_PIXELS);
    wm_canvas canvas;
    wm_status status = wm_canvas_open((int)width, (int)height, &canvas);
    for (size_t pixel = 0; status == WM_OK && pixel < width * height; pixel++) {
        const size_t column = (2 * (pixel % width) + 1) * map->columns / (2 * width);
        const size_t from_top = (2 * (pixel / width) + 1) * map->rows / (2 * height);
        const size_t row = map->hangs_down ? from_top : map->rows - 1 - from_top;
        canvas.pixels[pixel] = colour_of(work, map->values[row * map->columns + column]);
    }
    wm_text png = {0};
    if (status == WM_OK)
        status = wm_picture_of_canvas(&canvas, &png);
    wm_markup(&chart->svg, "<image x='%g' y='%g' width='%g' height='%g' preserveAspectRatio='none' href='",
              chart->left, chart->top, chart->width, chart->height);
    wm_markup_data_url(&chart->svg, "image/png", &png);
    wm_markup(&chart->svg, "'/>\n");
    wm_text_free(&png);
    wm_canvas_close(&canvas);
    return status;
}

static void draw_bar(painting *work) {
    wm_chart *chart = &work->chart;
    const double left = chart->left + chart->width + BAR_GAP, right = left + BAR_WIDTH;
    // Each step covers those below it, so no seams show.
    for (int step = BAR_STEPS; step > 0; step--) {
        const double height = chart->height * step / BAR_STEPS;
        wm_markup(&chart->svg, "<rect x='%g' y='%.2f' width='%d' height='%.2f' fill='%s'/>\n", left,
                  chart->top + chart->height - height, BAR_WIDTH, height,
                  wm_colour_label(wm_colour_map_at(work->colours, (step - 0.5) / BAR_STEPS)).text);
    }
    wm_markup(&chart->svg, "<rect x='%g' y='%g' width='%d' height='%g' fill='none' stroke='#333'/>\n", left,
              chart->top, BAR_WIDTH, chart->height);
    const wm_ticks *ticks = &work->scale.ticks;
    for (int tick = 0; tick < ticks->count; tick++) {
        const double y = chart->top + chart->height * (1 - wm_axis_share(&work->scale, ticks->values[tick]));
        wm_markup(&chart->svg, "<path stroke='#333' d='M%g %.1fh4'/>", right, y);
        wm_chart_write(chart, right + 7, y, "start", ticks->labels[tick].characters);
    }
    wm_chart_write_upright(chart, right + wm_tick_labels_width(&work->scale) + 20, work->scale.title.text);
}

wm_status wm_heat_map_draw(const wm_heat_map *map, wm_text *page) {
    painting work = {.map = map};
    choose_scale(&work);
    lay_out(&work);
    wm_chart_begin(&work.chart,
                   wm_label_print("%s over %s and %s", map->value.name, map->x.name, map->y.name).text);
    wm_status status = WM_OK;
    if (map->is_field || map->columns * map->rows > MOST_SHAPES)
        status = draw_image(&work);
    else
        draw_cells(&work);
    draw_bar(&work);
    wm_chart_finish(&work.chart, map->name, map->caption, page);
    return status;
}
