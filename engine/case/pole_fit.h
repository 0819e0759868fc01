// Fits passive poles to a table of refractive indices. Only + - * / and square roots are used, in a fixed
// order, so every machine finds the same bits.
#pragma once

#include "engine/case/optics.h"

enum { WM_MOST_FITTED_POLES = 12 };

// The index is n + i k, with n > 0 and k >= 0.
typedef struct wm_index_sample {
    double frequency, n, k;
} wm_index_sample;

typedef struct wm_pole_fit {
    double permittivity, conductivity;
    wm_pole poles[WM_MOST_FITTED_POLES];
    size_t pole_count;
    // Of the complex index, as a share of its size: the root mean square, and the largest with its frequency.
    double error, worst_error, worst_frequency;
} wm_pole_fit;

// Takes two samples or more, by rising frequency. Adds poles until the root mean square error is within the
// tolerance, or there are `most_poles`, or no more would help.
wm_status wm_pole_fit_find(const wm_index_sample *samples, size_t count, double tolerance, size_t most_poles,
                           wm_pole_fit *fit);
