// Colours with depths, over a viewport's area. There are several samples to a pixel, which smooths the edges.
#pragma once

#include "io/render/viewport.h"

enum { WM_SAMPLES_ACROSS = 2 };

#define WM_NO_DEPTH (-1e30F)

typedef struct wm_layer {
    const wm_viewport *viewport;
    int width, height; // in samples
    float *depths;
    wm_colour *colours;
} wm_layer;

// Empty. Close it after a failure too.
wm_status wm_layer_open(const wm_viewport *viewport, wm_layer *layer);
// Takes `{0}`.
void wm_layer_close(wm_layer *layer);
void wm_layer_clear(wm_layer *layer);

static inline size_t wm_layer_index(const wm_layer *layer, int x, int y) {
    return (size_t)y * (size_t)layer->width + (size_t)x;
}

// How the depth rises for each pixel towards the sample that is `right` or `down` samples away. `sides` gets
// the slopes before and after the sample, and the gentler is returned, since the other may cross an edge.
double wm_layer_slope(const wm_layer *layer, int x, int y, int right, int down, double sides[2]);

// Takes over what is nearer in the other layer, which may be `{0}`.
void wm_layer_merge(wm_layer *layer, const wm_layer *other);
// Draws whichever of two layers is nearer, the second with an opacity. Either may be `{0}`.
void wm_layers_draw(const wm_layer *solid, const wm_layer *clear, double opacity, wm_canvas *canvas);

// How bright a surface is whose depth rises by these amounts for each pixel to the right and down.
double wm_brightness(double slope_right, double slope_down);
// Above 1 it tends to white.
wm_colour wm_colour_lit(wm_colour colour, double brightness);
