// Chooses the few colours that stand best for those of a picture.
#pragma once

#include "io/canvas/colours.h"

enum { WM_PALETTE_COLOURS = 255, WM_PALETTE_BINS = 1 << 18 };

// Colours that agree in their first six bits share a bin, and so an entry.
typedef struct wm_colour_bin {
    uint32_t key, count;
    double sums[3];
} wm_colour_bin;

// Large, so take it from the heap. Zeroed memory is an empty palette.
typedef struct wm_palette {
    wm_colour colours[WM_PALETTE_COLOURS];
    uint32_t slots[WM_PALETTE_BINS]; // for each key: 0, or one more than its bin's place, or later its entry
    wm_colour_bin bins[WM_PALETTE_BINS];
    size_t bin_count;
} wm_palette;

// Clear, count every pixel, choose, and then look up the colours that were counted.
void wm_palette_clear(wm_palette *palette);
void wm_palette_count(wm_palette *palette, wm_colour colour);
void wm_palette_choose(wm_palette *palette);
uint8_t wm_palette_find(const wm_palette *palette, wm_colour colour);
