// Fits the poles of a passive material to a table of refractive indices. Only + - * / and square roots are
// used, in a fixed order, so every machine finds the same bits.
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
} wm_pole_fit;

typedef struct wm_fit_goal {
    double tolerance;        // of the root mean square error, in which that of k counts a tenth
    double smooth_tolerance; // a smaller one, for as long as each pole helps more than it could with noise
    size_t most_poles;
    // An error of k counts as a share of k plus this. With 0, as in stored cases before version 3, it counts
    // only as one of the index, and no pole is negative.
    double loss_floor;
} wm_fit_goal;

typedef struct wm_fit_error {
    double rms, worst, frequency;
} wm_fit_error;

// Of the complex index as a share of its size, and of k as a share of k plus a floor.
typedef struct wm_fit_errors {
    wm_fit_error index, loss;
} wm_fit_errors;

// Takes two samples or more, by rising frequency. Adds poles until the goal is met, or no more would help.
wm_status wm_pole_fit_find(const wm_index_sample *samples, size_t count, const wm_fit_goal *goal,
                           wm_pole_fit *fit);
wm_fit_errors wm_pole_fit_errors(const wm_pole_fit *fit, const wm_index_sample *samples, size_t count,
                                 double loss_floor);
