// What plots and heat maps share: an SVG picture with a frame and two axes. It needs no style sheet, so
// that it looks the same when it is saved by itself.
#pragma once

#include "io/charts/axis.h"
#include "io/charts/markup.h"
#include "io/render/canvas/colours.h"

enum { WM_CHART_WIDTH = 520, WM_FRAME_HEIGHT = 260, WM_MOST_X_TICKS = 8, WM_MOST_Y_TICKS = 8 };

// Lengths are in pixels, from the top left.
typedef struct wm_chart {
    wm_text svg;
    wm_axis x, y;
    double left, top, width, height; // of the frame
} wm_chart;

// A guess that errs on the wide side.
double wm_text_width(const char *text);
double wm_tick_labels_width(const wm_axis *axis);
// "#rrggbb"
wm_label wm_colour_label(wm_colour colour);

// Fills the picture's width, but for `room` on the right. The frame may be moved until the chart is begun.
wm_chart wm_chart_lay_out(const wm_axis *x, const wm_axis *y, double room);
void wm_chart_begin(wm_chart *chart, const char *description);
double wm_chart_x(const wm_chart *chart, double value);
double wm_chart_y(const wm_chart *chart, double value);
void wm_chart_draw_grid(wm_chart *chart);
// `anchor` is "start", "middle" or "end", and `y` is the middle of the line.
void wm_chart_write(wm_chart *chart, double x, double y, const char *anchor, const char *text);
// Reads upwards, centred on the frame.
void wm_chart_write_upright(wm_chart *chart, double x, const char *text);

// Draws the axes, appends the chart as a figure with a link that saves it as NAME.svg, and frees it.
void wm_chart_finish(wm_chart *chart, const char *name, const char *caption, wm_text *page);
// The same without a frame or axes.
void wm_chart_append(wm_chart *chart, const char *name, const char *caption, wm_text *page);
