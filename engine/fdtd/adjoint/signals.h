// The signals of an adjoint run. Each of many points needs a given spectrum at a few frequencies, and all
// share a few signals: sines under one window, combined as the Newton basis of the window's spectrum
// (Mueller and Schaback, J. Approx. Theory 161, 2009, 645).
#pragma once

#include "engine/util/arena.h"

#include <complex.h>

typedef struct wm_fdtd_adjoint_wish {
    const double *frequencies; // ascending
    const double *importances; // what an error of each one's spectra costs
    size_t frequency_count, point_count;
    const double complex *spectra; // each point with all frequencies
    double edge, longest;          // the deviation of the window's Gaussian edges, and the limit of its top
} wm_fdtd_adjoint_wish;

typedef struct wm_fdtd_adjoint_signals {
    double edge, top, duration;
    size_t count;
    double *frequencies, *triangle; // of the basis
    double complex *weights;        // each signal with all points
    // Point p gets the real part of the sum of weights times signals. Its Fourier integral, times the scale
    // of a frequency, is the spectrum that was wished for.
    double complex *scales;
    double amplification; // how much stronger the signals are than one pulse with such a spectrum
    double misfit;        // the largest error that is left, for an importance of 1
} wm_fdtd_adjoint_signals;

// Takes the shortest window that needs no great amplification.
wm_status wm_fdtd_adjoint_signals_fit(const wm_fdtd_adjoint_wish *wish, wm_arena *arena,
                                      wm_fdtd_adjoint_signals *signals);
void wm_fdtd_adjoint_signals_at(const wm_fdtd_adjoint_signals *signals, double time, double complex *values);
