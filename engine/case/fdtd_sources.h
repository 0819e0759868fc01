// The sources of an `fdtd` section.
#pragma once

#include "engine/case/fdtd_circuit.h"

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
    WM_SOURCE_PORT,
    WM_SOURCE_PLANE_WAVE,
    WM_SOURCE_BEAM,
    WM_SOURCE_MODE,
    WM_SOURCE_TOTAL_FIELD // a plane wave within a box
} wm_fdtd_source_kind;

typedef struct wm_fdtd_source_case {
    const char *name;
    wm_location where;
    wm_fdtd_source_kind kind;
    wm_fdtd_region region;
    wm_component component;
    int axis, direction;               // waves: across which axis they start, and 1 or -1
    double travel[3], polarisation[3]; // waves: unit vectors along their way and along their E
    double focus[3], waist;            // beam
    wm_mode_choice mode;
    wm_fdtd_port_list ports;
    const wm_expression *profile; // sheet: a factor, of x, y and z; NULL for 1
    wm_signal_case signal;
} wm_fdtd_source_case;

// A wave is launched by electric and magnetic currents together.
static inline bool wm_fdtd_source_is_wave(const wm_fdtd_source_case *source) {
    return source->kind >= WM_SOURCE_PLANE_WAVE;
}
