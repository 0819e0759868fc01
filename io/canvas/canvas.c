#include "io/canvas/canvas.h"

#include <stdlib.h>
#include <string.h>

static wm_area nowhere(const wm_canvas *canvas) {
    return (wm_area){canvas->width, canvas->height, 0, 0};
}

wm_status wm_canvas_open(int width, int height, wm_canvas *canvas) {
    const size_t count = (size_t)width * (size_t)height;
    *canvas = (wm_canvas){.width = width, .height = height};
    canvas->inked = nowhere(canvas);
    WM_TRY_MEMORY(canvas->pixels = malloc(count * sizeof *canvas->pixels));
    WM_TRY_MEMORY(canvas->ink = calloc(count, 1));
    memset(canvas->pixels, 255, count * sizeof *canvas->pixels);
    return WM_OK;
}

void wm_canvas_close(wm_canvas *canvas) {
    free(canvas->pixels);
    free(canvas->ink);
    *canvas = (wm_canvas){0};
}

void wm_canvas_ink(wm_canvas *canvas, int x, int y, double coverage) {
    if (!(coverage > 0) || x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    uint8_t *ink = &canvas->ink[(size_t)y * (size_t)canvas->width + (size_t)x];
    const uint8_t amount = (uint8_t)wm_clamp(255 * coverage + 0.5, 0, 255);
    *ink = WM_MAX(*ink, amount);
    const wm_area old = canvas->inked;
    canvas->inked = (wm_area){WM_MIN(old.left, x), WM_MIN(old.top, y), WM_MAX(old.right, x + 1),
                              WM_MAX(old.bottom, y + 1)};
}

static double clamp_share(double share) {
    return share > 0 ? WM_MIN(share, 1) : 0;
}

void wm_canvas_line(wm_canvas *canvas, wm_spot from, wm_spot to, double width) {
    const double reach = width / 2 + 0.5, across = to.x - from.x, down = to.y - from.y;
    const double length_square = fmax(across * across + down * down, 1e-12);
    const int bottom = wm_clamp(fmax(from.y, to.y) + reach + 1, 0, canvas->height);
    for (int y = wm_clamp(fmin(from.y, to.y) - reach, 0, canvas->height); y < bottom; y++) {
        // Only the part of the line that passes this row can touch it.
        const double rise = y + 0.5 - from.y;
        const double first = from.x + across * (down != 0 ? clamp_share((rise - reach) / down) : 0),
                     last = from.x + across * (down != 0 ? clamp_share((rise + reach) / down) : 1);
        const int right = wm_clamp(fmax(first, last) + reach + 1, 0, canvas->width);
        for (int x = wm_clamp(fmin(first, last) - reach, 0, canvas->width); x < right; x++) {
            const double run = x + 0.5 - from.x,
                         share = clamp_share((run * across + rise * down) / length_square);
            const double off_x = run - share * across, off_y = rise - share * down;
            wm_canvas_ink(canvas, x, y, fmin(reach - sqrt(off_x * off_x + off_y * off_y), width));
        }
    }
}

void wm_canvas_dashes(wm_canvas *canvas, wm_spot from, wm_spot to, double width, double dash, double gap) {
    // Stretched a little, so that both ends have a dash.
    const int count = wm_clamp((hypot(to.x - from.x, to.y - from.y) + gap) / (dash + gap) + 0.5, 1, 10000);
    const double length = count * (dash + gap) - gap;
    for (int index = 0; index < count; index++)
        wm_canvas_line(canvas, wm_spot_between(from, to, index * (dash + gap) / length),
                       wm_spot_between(from, to, (index * (dash + gap) + dash) / length), width);
}

void wm_canvas_polygon(wm_canvas *canvas, const wm_spot *corners, int count) {
    wm_spot low = corners[0], high = corners[0];
    double area = 0;
    for (int index = 0; index < count; index++) {
        const wm_spot from = corners[index], to = corners[(index + 1) % count];
        low = (wm_spot){fmin(low.x, to.x), fmin(low.y, to.y)};
        high = (wm_spot){fmax(high.x, to.x), fmax(high.y, to.y)};
        area += from.x * to.y - to.x * from.y;
    }
    if (!(fabs(area) > 1e-3))
        return;
    const int right = wm_clamp(high.x + 1, 0, canvas->width),
              bottom = wm_clamp(high.y + 1, 0, canvas->height);
    for (int y = wm_clamp(low.y, 0, canvas->height); y < bottom; y++) {
        for (int x = wm_clamp(low.x, 0, canvas->width); x < right; x++) {
            double depth = 1;
            for (int index = 0; index < count && depth > -0.5; index++) {
                const wm_spot from = corners[index], to = corners[index + 1 < count ? index + 1 : 0];
                const double across = to.x - from.x, down = to.y - from.y;
                const double inside = copysign(1, area) *
                                      (across * (y + 0.5 - from.y) - down * (x + 0.5 - from.x)) /
                                      sqrt(across * across + down * down);
                depth = inside < depth ? inside : depth;
            }
            wm_canvas_ink(canvas, x, y, depth + 0.5);
        }
    }
}

void wm_canvas_box(wm_canvas *canvas, wm_spot first, wm_spot opposite) {
    wm_canvas_polygon(canvas, (wm_spot[]){first, {opposite.x, first.y}, opposite, {first.x, opposite.y}}, 4);
}

void wm_canvas_paint(wm_canvas *canvas, wm_colour colour, double opacity) {
    for (int y = canvas->inked.top; y < canvas->inked.bottom; y++) {
        uint8_t *ink = canvas->ink + (size_t)y * (size_t)canvas->width;
        wm_colour *pixels = wm_canvas_pixel(canvas, 0, y);
        for (int x = canvas->inked.left; x < canvas->inked.right; x++) {
            if (ink[x] > 0)
                pixels[x] = wm_colour_mix(pixels[x], colour, opacity * ink[x] / 255);
            ink[x] = 0;
        }
    }
    canvas->inked = nowhere(canvas);
}
