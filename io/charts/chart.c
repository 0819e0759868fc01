#include "io/charts/chart.h"

#include "io/files/utf8.h"
#include <string.h>

enum { FONT_SIZE = 13, TITLE_ROOM = 30, BOTTOM_ROOM = 46, LEAST_LEFT = 64, TICK_LENGTH = 5 };

double wm_text_width(const char *text) {
    double width = 0;
    while (*text) {
        const int32_t character = wm_utf8_take(&text);
        const bool is_wide =
            character > '~' || (character >= 'A' && character <= 'Z') || strchr("mw%@&", character);
        width += is_wide ? 0.8 : strchr(" .,:;fijlrt()", character) ? 0.35 : 0.58;
    }
    return width * FONT_SIZE;
}

double wm_tick_labels_width(const wm_axis *axis) {
    double width = 0;
    for (int tick = 0; tick < axis->ticks.count; tick++)
        width = fmax(width, wm_text_width(axis->ticks.labels[tick].characters));
    return width;
}

wm_label wm_colour_label(wm_colour colour) {
    return wm_label_print("#%02x%02x%02x", colour.red, colour.green, colour.blue);
}

wm_chart wm_chart_lay_out(const wm_axis *x, const wm_axis *y, double room) {
    const double left = ceil(fmax(TITLE_ROOM + wm_tick_labels_width(y), LEAST_LEFT));
    const double right = ceil(fmax(room, fmax(wm_tick_labels_width(x) / 2, 18)));
    return (wm_chart){.x = *x,
                      .y = *y,
                      .left = left,
                      .top = 10,
                      .width = WM_CHART_WIDTH - left - right,
                      .height = WM_FRAME_HEIGHT};
}

void wm_chart_begin(wm_chart *chart, const char *description) {
    wm_markup(&chart->svg,
              "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %.0f' role='img' aria-label='%s' "
              "font-family='Helvetica,Arial,sans-serif' font-size='%d' fill='#1a1a1a'>\n",
              WM_CHART_WIDTH, chart->top + chart->height + BOTTOM_ROOM, description, FONT_SIZE);
}

double wm_chart_x(const wm_chart *chart, double value) {
    return chart->left + chart->width * wm_axis_share(&chart->x, value);
}

double wm_chart_y(const wm_chart *chart, double value) {
    return chart->top + chart->height * (1 - wm_axis_share(&chart->y, value));
}

// Lines from each tick into the frame, or out of it if negative.
static void draw_from_ticks(wm_chart *chart, const char *colour, double up, double right) {
    wm_markup(&chart->svg, "<path stroke='%s' d='", colour);
    for (int tick = 0; tick < chart->x.ticks.count; tick++)
        wm_markup(&chart->svg, "M%.1f %gv%g", wm_chart_x(chart, chart->x.ticks.values[tick]),
                  chart->top + chart->height, -up);
    for (int tick = 0; tick < chart->y.ticks.count; tick++)
        wm_markup(&chart->svg, "M%g %.1fh%g", chart->left, wm_chart_y(chart, chart->y.ticks.values[tick]),
                  right);
    wm_markup(&chart->svg, "'/>\n");
}

void wm_chart_draw_grid(wm_chart *chart) {
    draw_from_ticks(chart, "#e9ebee", chart->height, chart->width);
}

void wm_chart_write(wm_chart *chart, double x, double y, const char *anchor, const char *text) {
    wm_markup(&chart->svg, "<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>\n", x, y + 0.35 * FONT_SIZE,
              anchor, text);
}

void wm_chart_write_upright(wm_chart *chart, double x, const char *text) {
    wm_markup(&chart->svg,
              "<text transform='translate(%.1f %.1f) rotate(-90)' text-anchor='middle'>%s</text>\n",
              x + 0.35 * FONT_SIZE, chart->top + chart->height / 2, text);
}

static void draw_axes(wm_chart *chart) {
    const wm_ticks *across = &chart->x.ticks, *up = &chart->y.ticks;
    const double bottom = chart->top + chart->height;
    wm_markup(&chart->svg, "<rect x='%g' y='%g' width='%g' height='%g' fill='none' stroke='#333'/>\n",
              chart->left, chart->top, chart->width, chart->height);
    draw_from_ticks(chart, "#333", -TICK_LENGTH, -TICK_LENGTH);
    const bool is_crowded = (wm_tick_labels_width(&chart->x) + 8) * across->count > chart->width;
    for (int tick = 0; tick < across->count; tick += is_crowded ? 2 : 1)
        wm_chart_write(chart, wm_chart_x(chart, across->values[tick]), bottom + 15, "middle",
                       across->labels[tick].characters);
    for (int tick = 0; tick < up->count; tick++)
        wm_chart_write(chart, chart->left - 8, wm_chart_y(chart, up->values[tick]), "end",
                       up->labels[tick].characters);
    wm_chart_write(chart, chart->left + chart->width / 2, bottom + 35, "middle", chart->x.title.text);
    wm_chart_write_upright(chart, chart->left - wm_tick_labels_width(&chart->y) - 21, chart->y.title.text);
}

void wm_chart_finish(wm_chart *chart, const char *name, const char *caption, wm_text *page) {
    draw_axes(chart);
    wm_chart_append(chart, name, caption, page);
}

void wm_chart_append(wm_chart *chart, const char *name, const char *caption, wm_text *page) {
    wm_markup(&chart->svg, "</svg>\n");
    wm_markup(page, "<figure>\n");
    wm_markup_include(page, &chart->svg);
    wm_markup(page, "<figcaption><a class='save' download='%s.svg' href='", name);
    wm_markup_data_url(page, "image/svg+xml", &chart->svg);
    wm_markup(page, "'>SVG</a><b>%s</b> %s</figcaption>\n</figure>\n", name, caption);
    wm_text_free(&chart->svg);
}
