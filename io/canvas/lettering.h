// UTF-8 text on a canvas. Sizes are the font's em, in pixels.
#pragma once

#include "io/canvas/canvas.h"

typedef struct wm_lettering {
    double size;
    double align;    // 0 starts at the spot, 0.5 is centred on it and 1 ends there
    bool is_upright; // reads upwards
    double longest;  // longer text is cut, and ends in an ellipsis; 0 for no limit
} wm_lettering;

double wm_lettering_width(const char *text, double size);
// Adds ink. The spot lies halfway up the capitals.
void wm_canvas_text(wm_canvas *canvas, wm_spot spot, wm_lettering style, const char *text);
