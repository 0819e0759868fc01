// Numbers with units, for people to read.
#pragma once

#include "engine/util/status.h"
#include "io/canvas/ticks.h"

typedef struct wm_label {
    char text[200];
} wm_label;

// Cuts what does not fit.
wm_label wm_label_print(const char *format, ...) WM_PRINTF(1, 2);
// Adds an item to a list with commas.
wm_label wm_label_join(wm_label list, const char *item);
// Longer text is cut after a whole character, and ends in an ellipsis.
wm_label wm_label_shorten(const char *text, size_t bytes);

// "pressure (kPa)"
wm_label wm_label_with_unit(const char *name, const wm_shown_unit *unit);

// With a true minus sign and, far from 1, a power of ten. NaN is a dash.
wm_label wm_number_label(double value, int digits);
wm_label wm_fixed_label(double value, int decimals);
// "10⁻³"
wm_label wm_power_label(int exponent);
// "12.5 mm"
wm_label wm_quantity_label(double value, const char *unit, int digits);
// "1,250,000"
wm_label wm_count_label(double count);
// "0.25 s", "3 min 20 s", "2 h 5 min"
wm_label wm_duration_label(double seconds);
// A column's name with spaces for its underscores.
wm_label wm_words_label(const char *name);
