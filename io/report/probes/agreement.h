// How closely a probe follows measured values.
#pragma once

#include "io/report/probes/measured.h"

// An error is the probe's value, interpolated linearly, less the measured one. Each measured point counts
// once, if it lies within the probe's axis and neither value is missing. Without any, the figures are NaN.
typedef struct wm_agreement {
    size_t count;
    double mean, rms;
    double relative; // `rms` over the root mean square of the measured values
    double largest, largest_at;
} wm_agreement;

wm_agreement wm_agreement_find(const wm_curves *curves, const wm_measured *measured);
