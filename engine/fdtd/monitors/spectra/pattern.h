// A far field over many directions: its whole power and its strongest lobe. The ranks share the directions.
#pragma once

#include "engine/fdtd/monitors/spectra/radiator.h"

// Every theta with every phi, which varies fastest.
typedef struct wm_fdtd_directions {
    const double *angles[2];
    size_t counts[2];
} wm_fdtd_directions;

typedef struct wm_fdtd_pattern {
    double power;
    double peak, peak_angles[2]; // the largest radiant intensity, if asked for
} wm_fdtd_pattern;

// These two are collective.
wm_status wm_fdtd_radiate_all(const wm_fdtd_radiator *radiator, size_t frequency,
                              const wm_fdtd_directions *directions, wm_arena *arena,
                              wm_fdtd_far_field **fields);
wm_status wm_fdtd_pattern_of(const wm_fdtd_radiator *radiator, size_t frequency, bool with_peak,
                             wm_arena *arena, wm_fdtd_pattern *pattern);
