#include "io/render/layer.h"

#include <math.h>
#include <stdlib.h>

wm_status wm_layer_open(const wm_viewport *viewport, wm_layer *layer) {
    *layer = (wm_layer){.viewport = viewport,
                        .width = WM_SAMPLES_ACROSS * (viewport->area.right - viewport->area.left),
                        .height = WM_SAMPLES_ACROSS * (viewport->area.bottom - viewport->area.top)};
    const size_t count = wm_layer_index(layer, 0, layer->height);
    WM_TRY_MEMORY(layer->depths = calloc(count, sizeof *layer->depths));
    WM_TRY_MEMORY(layer->colours = calloc(count, sizeof *layer->colours));
    wm_layer_clear(layer);
    return WM_OK;
}

void wm_layer_close(wm_layer *layer) {
    free(layer->depths);
    free(layer->colours);
    *layer = (wm_layer){0};
}

void wm_layer_clear(wm_layer *layer) {
    const size_t count = wm_layer_index(layer, 0, layer->height);
    for (size_t index = 0; index < count; index++)
        layer->depths[index] = WM_NO_DEPTH;
}

void wm_layer_merge(wm_layer *layer, const wm_layer *other) {
    for (size_t index = 0; index < wm_layer_index(other, 0, other->height); index++)
        if (other->depths[index] > layer->depths[index]) {
            layer->depths[index] = other->depths[index];
            layer->colours[index] = other->colours[index];
        }
}

static double depth_at(const wm_layer *layer, int x, int y) {
    return x < 0 || y < 0 || x >= layer->width || y >= layer->height
               ? WM_NO_DEPTH
               : layer->depths[wm_layer_index(layer, x, y)];
}

double wm_layer_slope(const wm_layer *layer, int x, int y, int right, int down, double sides[2]) {
    const double here = depth_at(layer, x, y), scale = (double)WM_SAMPLES_ACROSS / (right + down);
    sides[0] = (here - depth_at(layer, x - right, y - down)) * scale;
    sides[1] = (depth_at(layer, x + right, y + down) - here) * scale;
    return sides[fabs(sides[1]) < fabs(sides[0])];
}

static wm_colour colour_of_sample(const wm_layer *solid, const wm_layer *clear, double opacity, size_t index,
                                  wm_colour behind) {
    const float depth = solid->depths ? solid->depths[index] : WM_NO_DEPTH;
    if (depth > WM_NO_DEPTH)
        behind = solid->colours[index];
    if (!clear->depths || clear->depths[index] <= depth)
        return behind;
    return opacity < 1 ? wm_colour_mix(behind, clear->colours[index], opacity) : clear->colours[index];
}

void wm_layers_draw(const wm_layer *solid, const wm_layer *clear, double opacity, wm_canvas *canvas) {
    enum { SAMPLES = WM_SAMPLES_ACROSS * WM_SAMPLES_ACROSS };
    const wm_layer *either = solid->depths ? solid : clear;
    for (int y = 0; y < either->height; y += WM_SAMPLES_ACROSS) {
        wm_colour *pixel = wm_canvas_pixel(canvas, either->viewport->area.left,
                                           either->viewport->area.top + y / WM_SAMPLES_ACROSS);
        for (int x = 0; x < either->width; x += WM_SAMPLES_ACROSS, pixel++) {
            int red = SAMPLES / 2, green = red, blue = red;
            for (int sample = 0; sample < SAMPLES; sample++) {
                const size_t index =
                    wm_layer_index(either, x + sample % WM_SAMPLES_ACROSS, y + sample / WM_SAMPLES_ACROSS);
                const wm_colour colour = colour_of_sample(solid, clear, opacity, index, *pixel);
                red += colour.red;
                green += colour.green;
                blue += colour.blue;
            }
            *pixel =
                (wm_colour){(uint8_t)(red / SAMPLES), (uint8_t)(green / SAMPLES), (uint8_t)(blue / SAMPLES)};
        }
    }
}

// The light comes from above the viewer's right shoulder.
double wm_brightness(double slope_right, double slope_down) {
    const double facing = (0.56 - 0.33 * slope_right + 0.76 * slope_down) /
                          sqrt(1 + slope_right * slope_right + slope_down * slope_down);
    return 0.76 + 0.31 * WM_MAX(facing, -0.3);
}

wm_colour wm_colour_lit(wm_colour colour, double brightness) {
    return brightness > 1 ? wm_colour_mix(colour, WM_WHITE, WM_MIN(brightness - 1, 1))
                          : wm_colour_mix(colour, (wm_colour){0}, WM_MIN(1 - brightness, 1));
}
