// The group of bins with the largest squared error is cut at its mean, until there are enough groups.
#include "io/canvas/palette.h"

#include "io/canvas/canvas.h"

#include <math.h>

typedef struct group {
    size_t first, end;
    double mean[3], error;
    int widest;
} group;

static uint32_t key_of(wm_colour colour) {
    return (uint32_t)(colour.red >> 2 << 12 | colour.green >> 2 << 6 | colour.blue >> 2);
}

void wm_palette_clear(wm_palette *palette) {
    for (; palette->bin_count > 0; palette->bin_count--)
        palette->slots[palette->bins[palette->bin_count - 1].key] = 0;
}

// White has the first entry to itself, so that the paper stays clean.
void wm_palette_count(wm_palette *palette, wm_colour colour) {
    if (wm_same_colour(colour, WM_WHITE))
        return;
    const uint32_t key = key_of(colour);
    if (palette->slots[key] == 0) {
        palette->bins[palette->bin_count++] = (wm_colour_bin){.key = key};
        palette->slots[key] = (uint32_t)palette->bin_count;
    }
    wm_colour_bin *bin = &palette->bins[palette->slots[key] - 1];
    bin->count++;
    bin->sums[0] += colour.red;
    bin->sums[1] += colour.green;
    bin->sums[2] += colour.blue;
}

static group measure(const wm_palette *palette, size_t first, size_t end) {
    group result = {.first = first, .end = end};
    for (int channel = 0; channel < 3 && first < end; channel++) {
        double count = 0, sum = 0, squares = 0;
        for (const wm_colour_bin *bin = palette->bins + first; bin < palette->bins + end; bin++) {
            count += bin->count;
            sum += bin->sums[channel];
            squares += bin->sums[channel] * bin->sums[channel] / bin->count;
        }
        result.mean[channel] = sum / count;
        if (end - first > 1 && squares - sum * sum / count > result.error) {
            result.error = squares - sum * sum / count;
            result.widest = channel;
        }
    }
    return result;
}

static size_t cut(wm_palette *palette, const group *whole) {
    size_t middle = whole->first;
    for (size_t index = whole->first; index < whole->end; index++) {
        const wm_colour_bin bin = palette->bins[index];
        if (bin.sums[whole->widest] < whole->mean[whole->widest] * bin.count) {
            palette->bins[index] = palette->bins[middle];
            palette->bins[middle++] = bin;
        }
    }
    return middle;
}

void wm_palette_choose(wm_palette *palette) {
    group groups[WM_PALETTE_COLOURS] = {{0}, measure(palette, 0, palette->bin_count)};
    for (int count = 2; count < WM_PALETTE_COLOURS; count++) {
        group *worst = &groups[1];
        for (int index = 2; index < count; index++)
            worst = groups[index].error > worst->error ? &groups[index] : worst;
        if (worst->error < 1)
            break;
        const size_t middle = cut(palette, worst);
        groups[count] = measure(palette, middle, worst->end);
        *worst = measure(palette, worst->first, middle);
    }
    palette->colours[0] = WM_WHITE;
    for (uint32_t entry = 1; entry < WM_PALETTE_COLOURS; entry++) {
        const double *mean = groups[entry].mean;
        palette->colours[entry] =
            (wm_colour){(uint8_t)lround(mean[0]), (uint8_t)lround(mean[1]), (uint8_t)lround(mean[2])};
        for (size_t index = groups[entry].first; index < groups[entry].end; index++)
            palette->slots[palette->bins[index].key] = entry;
    }
}

uint8_t wm_palette_find(const wm_palette *palette, wm_colour colour) {
    return wm_same_colour(colour, WM_WHITE) ? 0 : (uint8_t)palette->slots[key_of(colour)];
}
