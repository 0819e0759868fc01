// The sources of an `fdtd` section.
#pragma once

#include "engine/base/case_fdtd_region.h"

typedef enum wm_signal_kind { WM_SIGNAL_PULSE, WM_SIGNAL_CONTINUOUS, WM_SIGNAL_EXPRESSION } wm_signal_kind;

typedef struct wm_signal_case {
    wm_signal_kind kind;
    wm_location where;
    double band[2]; // ascending; a continuous wave has its frequency twice
    double ramp;    // continuous: the time to reach the full amplitude
    double amplitude;
    const wm_expression *expression; // of t
} wm_signal_case;

typedef enum wm_fdtd_source_kind {
    WM_SOURCE_DIPOLE,
    WM_SOURCE_SHEET,
    WM_SOURCE_PLANE_WAVE
} wm_fdtd_source_kind;

typedef struct wm_fdtd_source {
    const char *name;
    wm_location where;
    wm_fdtd_source_kind kind;
    wm_fdtd_region region;
    wm_component component;
    int axis, direction;          // plane wave: along which axis it travels, and 1 or -1
    const wm_expression *profile; // sheet: a factor, of x, y and z; NULL for 1
    wm_signal_case signal;
} wm_fdtd_source;

// A wave is launched by electric and magnetic currents together.
static inline bool wm_fdtd_source_is_wave(const wm_fdtd_source *source) {
    return source->kind == WM_SOURCE_PLANE_WAVE;
}
