// Colour maps whose lightness changes evenly, so that they read truly in grey and to the colour-blind.
#pragma once

#include "engine/util/numbers.h"

typedef struct wm_colour {
    uint8_t red, green, blue; // sRGB
} wm_colour;

typedef enum wm_colour_map {
    WM_MAP_OCEAN,   // dark violet through teal to yellow
    WM_MAP_EMBER,   // black through red to pale yellow
    WM_MAP_BALANCE, // blue through white to red, for signed values
    WM_MAP_GREY,
    WM_MAP_COUNT
} wm_colour_map;

const char *wm_colour_map_name(wm_colour_map map);
// `share` runs from 0 to 1, and is clamped.
wm_colour wm_colour_map_at(wm_colour_map map, double share);
// Distinct colours for curves and materials, which repeat after eight.
wm_colour wm_colour_of_series(size_t index);
// `share` of `second` and the rest of `first`.
wm_colour wm_colour_mix(wm_colour first, wm_colour second, double share);
