// The sources' signals in time, on the host and in double precision.
#pragma once

#include "engine/fdtd/grid/grid.h"

typedef struct wm_fdtd_waveform {
    const wm_signal_case *signal;
    double peak;
    double end; // from this time on it is negligible; infinite if it goes on
    // The frequencies that matter. For an expression, its root-mean-square frequency twice.
    double band[2];
    double highest; // nothing of it lies above this frequency; infinite if that is not known
} wm_fdtd_waveform;

static inline double wm_fdtd_middle_frequency(const wm_fdtd_waveform *waveform) {
    return (waveform->band[0] + waveform->band[1]) / 2;
}

// An expression is examined up to `duration`.
wm_status wm_fdtd_waveform_plan(const wm_signal_case *signal, double time_step, double duration,
                                wm_fdtd_waveform *waveform);
double wm_fdtd_waveform_value(const wm_fdtd_waveform *waveform, double time);
// The sum of value * exp(2 pi i f t) over t = (n + phase) time_step, for n below `steps`.
double complex wm_fdtd_waveform_spectrum(const wm_fdtd_waveform *waveform, double frequency, double time_step,
                                         double phase, int64_t steps);
