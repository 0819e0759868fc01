// Finds the decaying oscillations that make up a signal. It needs no device.
#pragma once

#include "engine/util/list.h"

// The signal holds amplitude * exp(-pi frequency t / quality) * cos(2 pi frequency t - phase), with t counted
// from its first sample. An oscillation that grows has a negative quality.
typedef struct wm_resonance {
    double frequency, quality, amplitude, phase;
    double error; // an estimate for the complex frequency, relative to the frequency
} wm_resonance;

typedef WM_LIST(wm_resonance) wm_resonances;

enum { WM_FEWEST_RESONANCE_SAMPLES = 64 };

// Replaces `found` by the resonances from `low` to `high` Hz, strongest first. The samples are `interval`
// seconds apart, and nothing may drive the signal any more.
wm_status wm_harmonic_inversion(const double *samples, size_t count, double interval, double low, double high,
                                wm_resonances *found);
