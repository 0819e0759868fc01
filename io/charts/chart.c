#include "io/charts/chart.h"

enum { TITLE_ROOM = 30, BOTTOM_ROOM = 46, LEAST_LEFT = 64, TICK_LENGTH = 5 };

double wm_text_width(const char *text) {
    return wm_lettering_width(text, WM_CANVAS_TEXT_SCALE * WM_CHART_FONT_SIZE);
}

double wm_tick_labels_width(const wm_axis *axis) {
    return wm_ticks_width(&axis->ticks, WM_CANVAS_TEXT_SCALE * WM_CHART_FONT_SIZE);
}

wm_chart wm_chart_lay_out(wm_back_end out, const wm_axis *x, const wm_axis *y, double room) {
    const double left = ceil(fmax(TITLE_ROOM + wm_tick_labels_width(y), LEAST_LEFT));
    const double right = ceil(fmax(room, fmax(wm_tick_labels_width(x) / 2, 18)));
    return (wm_chart){out, *x, *y, {left, 10, out.width - left - right, floor(out.width / 2)}};
}

void wm_chart_begin(const wm_chart *chart, const char *description) {
    chart->out.begin(chart->out.self, description, chart->frame.top + chart->frame.height + BOTTOM_ROOM);
}

wm_spot wm_chart_spot(const wm_chart *chart, double x, double y) {
    return (wm_spot){chart->frame.left + chart->frame.width * wm_axis_share(&chart->x, x),
                     chart->frame.top + chart->frame.height * (1 - wm_axis_share(&chart->y, y))};
}

void wm_chart_rule(const wm_chart *chart, wm_colour colour, wm_spot from, double across, double down) {
    chart->out.line(chart->out.self, (wm_pen){.colour = colour},
                    (wm_spot[]){from, {from.x + across, from.y + down}}, 2);
}

void wm_chart_write(const wm_chart *chart, wm_spot spot, double align, const char *text) {
    chart->out.text(chart->out.self, WM_INK, (wm_lettering){WM_CHART_FONT_SIZE, .align = align}, spot, text);
}

void wm_chart_write_upright(const wm_chart *chart, double x, const char *text) {
    chart->out.text(chart->out.self, WM_INK, (wm_lettering){WM_CHART_FONT_SIZE, 0.5, .is_upright = true},
                    (wm_spot){x, chart->frame.top + chart->frame.height / 2}, text);
}

// Lines from each tick into the frame, or out of it if negative.
static void draw_from_ticks(const wm_chart *chart, wm_colour colour, double up, double right) {
    const wm_axis *x = &chart->x, *y = &chart->y;
    for (int tick = 0; tick < x->ticks.count; tick++)
        wm_chart_rule(chart, colour, wm_chart_spot(chart, x->ticks.values[tick], y->range.low), 0, -up);
    for (int tick = 0; tick < y->ticks.count; tick++)
        wm_chart_rule(chart, colour, wm_chart_spot(chart, x->range.low, y->ticks.values[tick]), right, 0);
}

void wm_chart_draw_grid(const wm_chart *chart) {
    draw_from_ticks(chart, (wm_colour){233, 235, 238}, chart->frame.height, chart->frame.width);
}

void wm_chart_finish(const wm_chart *chart, const char *name, const char *caption) {
    const wm_rectangle frame = chart->frame;
    const wm_ticks *across = &chart->x.ticks, *up = &chart->y.ticks;
    const double bottom = frame.top + frame.height;
    chart->out.box(chart->out.self, WM_INK, false, frame);
    draw_from_ticks(chart, WM_INK, -TICK_LENGTH, -TICK_LENGTH);
    const bool is_crowded = (wm_tick_labels_width(&chart->x) + 8) * across->count > frame.width;
    for (int tick = 0; tick < across->count; tick += is_crowded ? 2 : 1)
        wm_chart_write(chart, (wm_spot){wm_chart_spot(chart, across->values[tick], 0).x, bottom + 15}, 0.5,
                       across->labels[tick].characters);
    for (int tick = 0; tick < up->count; tick++)
        wm_chart_write(chart, (wm_spot){frame.left - 8, wm_chart_spot(chart, 0, up->values[tick]).y}, 1,
                       up->labels[tick].characters);
    wm_chart_write(chart, (wm_spot){frame.left + frame.width / 2, bottom + 35}, 0.5, chart->x.title.text);
    wm_chart_write_upright(chart, frame.left - wm_tick_labels_width(&chart->y) - 21, chart->y.title.text);
    chart->out.end(chart->out.self, name, caption);
}
