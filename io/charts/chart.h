// What the kinds of chart share: a frame with two axes.
#pragma once

#include "io/charts/axis.h"
#include "io/charts/back_end.h"

enum { WM_CHART_FONT_SIZE = 13, WM_MOST_TICKS = 8 };

typedef struct wm_chart {
    wm_back_end out;
    wm_axis x, y;
    wm_rectangle frame;
} wm_chart;

// In any back end it is no wider than this.
double wm_text_width(const char *text);
double wm_tick_labels_width(const wm_axis *axis);

// Fills the chart's width, but for `room` on the right. The frame may be moved until the chart is begun.
wm_chart wm_chart_lay_out(wm_back_end out, const wm_axis *x, const wm_axis *y, double room);
void wm_chart_begin(const wm_chart *chart, const char *description);
wm_spot wm_chart_spot(const wm_chart *chart, double x, double y);
void wm_chart_draw_grid(const wm_chart *chart);
// A thin line from the spot, this far across and down.
void wm_chart_rule(const wm_chart *chart, wm_colour colour, wm_spot from, double across, double down);
// `align` is 0 for text that starts at the spot, 0.5 for the middle and 1 for the end.
void wm_chart_write(const wm_chart *chart, wm_spot spot, double align, const char *text);
// Reads upwards, centred on the frame.
void wm_chart_write_upright(const wm_chart *chart, double x, const char *text);
// Draws the frame and the axes, and ends the chart.
void wm_chart_finish(const wm_chart *chart, const char *name, const char *caption);
