// What a chart is drawn with. Charts describe themselves through these few calls, so each can go into a page
// or onto a canvas. Lengths count from the chart's top left, in units that are pixels of a page.
#pragma once

#include "engine/util/scoped.h"
#include "engine/util/text.h"
#include "io/canvas/lettering.h"

typedef struct wm_rectangle {
    double left, top, width, height;
} wm_rectangle;

typedef struct wm_pen {
    wm_colour colour;
    double width; // 0 for a thin rule on whole pixels
    bool is_dashed;
} wm_pen;

typedef struct wm_back_end {
    void *self;
    double width; // of each chart
    void (*begin)(void *self, const char *description, double height);
    // A spot that is NaN leaves a gap, and one between two gaps is a dot.
    void (*line)(void *self, wm_pen pen, const wm_spot *spots, size_t count);
    void (*circle)(void *self, wm_colour colour, bool is_filled, wm_spot centre, double radius);
    void (*box)(void *self, wm_colour colour, bool is_filled, wm_rectangle box);
    // The spot lies halfway up the capitals.
    void (*text)(void *self, wm_colour colour, wm_lettering style, wm_spot spot, const char *text);
    // Stretches the image over the box.
    wm_status (*image)(void *self, wm_rectangle box, wm_canvas *image);
    void (*end)(void *self, const char *name, const char *caption);
} wm_back_end;

// The font of a canvas is wider than that of a page, so it is set smaller by this factor.
#define WM_CANVAS_TEXT_SCALE 0.92

// Appends each chart as a figure, with a link that saves it as NAME.svg. It needs no style sheet, so that it
// looks the same by itself.
wm_back_end wm_svg_back_end(wm_text *page);

// Sets all charts that `draw` makes side by side on a new canvas, which stays empty if there are none. It
// calls `draw` several times. Close the canvas after a failure too.
wm_status wm_charts_on_canvas(wm_status (*draw)(const void *context, wm_back_end back_end),
                              const void *context, int width, wm_canvas *canvas);
