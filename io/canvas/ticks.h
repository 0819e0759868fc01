// Round numbers for an axis, and the unit to show them in.
#pragma once

#include "engine/util/number_text.h"

enum { WM_MAX_TICKS = 24 };

// A unit with the prefix that suits a magnitude: "mm", "kPa", or "×10⁻⁶ kg/m³" where no prefix fits.
typedef struct wm_shown_unit {
    double size;   // in SI
    char text[64]; // UTF-8; empty for a plain number
} wm_shown_unit;

// `unit` is as our files write it, such as "kg/m^3"; NULL, "" and "1" mean none.
wm_shown_unit wm_unit_to_show(const char *unit, double magnitude);

typedef struct wm_ticks {
    int count;
    double values[WM_MAX_TICKS];         // in SI, ascending
    wm_number_text labels[WM_MAX_TICKS]; // in the shown unit, with U+2212 for a minus
} wm_ticks;

// Up to about `most` multiples of 1, 2 or 5 times a power of ten, from `low` to `high`. `unit_size` is that
// of the shown unit. An empty range gets one tick, and one that is not finite gets none.
wm_ticks wm_ticks_choose(double low, double high, int most, double unit_size);
// Of the widest label, on a canvas.
double wm_ticks_width(const wm_ticks *ticks, double font_size);
