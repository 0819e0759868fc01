// The sources' signals in time, on the host and in double precision.
#pragma once

#include "engine/fdtd/grid.h"

typedef struct wm_fdtd_waveform {
    const wm_signal_case *signal;
    double peak;
    double end; // from this time on it is negligible; infinite if it goes on
    // The frequencies that matter. For an expression, its root-mean-square frequency twice.
    double band[2];
    double highest; // nothing of it lies above this frequency; infinite if that is not known
} wm_fdtd_waveform;

// An expression is examined up to `duration`.
wm_status wm_fdtd_waveform_plan(const wm_signal_case *signal, double time_step, double duration,
                                wm_fdtd_waveform *waveform);
double wm_fdtd_waveform_value(const wm_fdtd_waveform *waveform, double time);
// The sum of value * exp(2 pi i f t) over t = (n + phase) time_step, for n below `steps`.
double complex wm_fdtd_waveform_spectrum(const wm_fdtd_waveform *waveform, double frequency, double time_step,
                                         double phase, int64_t steps);

enum { WM_FDTD_LINE_CELLS = 160 };

// A plane wave on a grid of one dimension, so that it has the main grid's dispersion and goes one way only.
// E[0] follows the signal, H[i] lies half a cell past E[i], and the far part absorbs.
typedef struct wm_fdtd_line {
    double electric[WM_FDTD_LINE_CELLS + 1], magnetic[WM_FDTD_LINE_CELLS];
    double electric_factor, magnetic_factor; // the Courant number over the permittivity, or the permeability
} wm_fdtd_line;

// Advances a step, at whose end E[0] is `next`. Gives H half a cell before E[0], midway through the step.
double wm_fdtd_line_step(wm_fdtd_line *line, double next);
