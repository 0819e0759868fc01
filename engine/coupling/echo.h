// The level of a surface from the echo in a radar's trace.
#pragma once

#include "engine/case/coupling.h"
#include "engine/case/fdtd.h"
#include "engine/core/probe_table.h"

// All are NaN without an echo.
typedef struct wm_echo {
    double level;       // along the last axis, of a flat surface that would give this delay
    double travel_time; // from the source to the receiver
    double amplitude;   // of the envelope
} wm_echo;

// The trace has the time and one field, evenly sampled. The fields have one source, a pulse that ends at
// `pulse_end`.
wm_status wm_echo_find(const wm_case *fields, const wm_echo_probe *probe, const wm_probe_table *trace,
                       double pulse_end, wm_echo *echo);
