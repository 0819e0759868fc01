// An opening: an inlet or an outlet within the domain, through which liquid may flow either way.
#pragma once

#include "engine/case/history.h"
#include "engine/geometry/casing.h"

enum { WM_MOST_OPENINGS = 32 };

// What it is given. The first two fix the velocity, and the others the pressure.
typedef enum wm_opening_kind {
    WM_OPENING_FLOW_RATE,
    WM_OPENING_SPEED,
    WM_OPENING_PRESSURE,
    WM_OPENING_STATIC_PRESSURE,
    WM_OPENING_LEVEL
} wm_opening_kind;

typedef struct wm_opening {
    const char *name;
    wm_location where;
    wm_opening_kind kind;
    const wm_history *given;
    const wm_history *level; // may also stand beside a flow rate or a speed; or NULL
    wm_shape shape;
    wm_casing casing;   // its bore holds the buffer, and is half a spacing deeper
    size_t fluid, body; // the indices of what enters, and of the casing
} wm_opening;
