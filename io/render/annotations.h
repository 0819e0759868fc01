// What surrounds the data in a picture: axes, headings and the colour bar.
#pragma once

#include "io/charts/axis.h"
#include "io/files/files.h"
#include "io/render/viewport.h"

// Room for a colour bar, in ems.
#define WM_COLOUR_BAR_ROOM 7.8
#define WM_COLOUR_BAR_HEIGHT 11.0

// "t = 12.5 ms", in the unit that suits `magnitude`.
wm_path wm_reading_print(const char *name, double value, const char *unit, double magnitude);

// What lies behind the data in a view from a direction: the far faces of the box, with grid lines.
void wm_draw_backdrop(const wm_viewport *viewport, wm_canvas *canvas);
void wm_draw_axes(const wm_viewport *viewport, wm_canvas *canvas);
// What lies in front of the data: a flat viewport's frame, or a box's near edges.
void wm_draw_frame(const wm_viewport *viewport, wm_canvas *canvas);
// It leaves room for a note as long as `longest_note`.
void wm_draw_title(const wm_viewport *viewport, const char *title, const char *longest_note,
                   wm_canvas *canvas);
void wm_draw_note(const wm_viewport *viewport, const char *note, wm_canvas *canvas);
// The title of a case, and where it is cut if this is a slice.
wm_path wm_heading_print(const wm_viewport *viewport, int dimensions, const char *title);

enum { WM_SHADES = 512 };

typedef struct wm_colour_scale {
    double low, high;
    bool is_exceeded[2]; // by values below and above
    wm_colour shades[WM_SHADES];
} wm_colour_scale;

// NaN is grey.
static inline wm_colour wm_colour_of_value(const wm_colour_scale *scale, double value) {
    const double share = (value - scale->low) / (scale->high - scale->low);
    return value != value ? (wm_colour){200, 200, 200}
                          : scale->shades[wm_clamp(share * WM_SHADES, 0, WM_SHADES - 1)];
}

void wm_draw_colour_bar(const wm_viewport *viewport, const wm_colour_scale *scale, wm_measure label,
                        wm_canvas *canvas);
