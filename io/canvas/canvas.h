// An image to draw on, with smooth edges. Shapes first gather as ink, and are then painted in one colour, so
// that the pieces of a curve do not darken where they overlap.
#pragma once

#include "io/canvas/colours.h"

#include <math.h>

#define WM_WHITE ((wm_colour){255, 255, 255})
#define WM_INK ((wm_colour){34, 38, 44})
#define WM_FAINT_INK ((wm_colour){214, 218, 223})

// In pixels from the top left corner, so that a pixel's centre lies at a half.
typedef struct wm_spot {
    double x, y;
} wm_spot;

// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
typedef struct wm_area {
    int left, top, right, bottom;
} wm_area;

typedef struct wm_canvas {
    int width, height;
    wm_colour *pixels;
    uint8_t *ink;
    wm_area inked;
} wm_canvas;

// White. Close it after a failure too.
wm_status wm_canvas_open(int width, int height, wm_canvas *canvas);
// Takes `{0}`.
void wm_canvas_close(wm_canvas *canvas);

// These add ink. What lies off the canvas is left out.
void wm_canvas_ink(wm_canvas *canvas, int x, int y, double coverage);
// With round ends, so that a line of no length is a disc.
void wm_canvas_line(wm_canvas *canvas, wm_spot from, wm_spot to, double width);
void wm_canvas_dashes(wm_canvas *canvas, wm_spot from, wm_spot to, double width, double dash, double gap);
// The polygon must be convex.
void wm_canvas_polygon(wm_canvas *canvas, const wm_spot *corners, int count);
void wm_canvas_box(wm_canvas *canvas, wm_spot first, wm_spot opposite);

// Colours the pixels under the ink, and takes the ink away.
void wm_canvas_paint(wm_canvas *canvas, wm_colour colour, double opacity);

static inline wm_colour *wm_canvas_pixel(const wm_canvas *canvas, int x, int y) {
    return &canvas->pixels[(size_t)y * (size_t)canvas->width + (size_t)x];
}

static inline bool wm_same_colour(wm_colour first, wm_colour second) {
    return first.red == second.red && first.green == second.green && first.blue == second.blue;
}

// The whole part of a number, kept within limits. NaN gives the lower.
static inline int wm_clamp(double value, int low, int high) {
    return value > low ? (value < high ? (int)value : high) : low;
}

static inline wm_spot wm_spot_between(wm_spot from, wm_spot to, double share) {
    return (wm_spot){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

// The angle runs anticlockwise from the right.
static inline wm_spot wm_spot_around(wm_spot centre, double radius, double angle) {
    return (wm_spot){centre.x + radius * cos(angle), centre.y - radius * sin(angle)};
}

static inline bool wm_spot_is_finite(wm_spot spot) {
    return isfinite(spot.x + spot.y);
}
