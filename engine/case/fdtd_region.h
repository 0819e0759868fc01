// The components, regions and modes that the parts of an `fdtd` section share.
#pragma once

#include "engine/case/case.h"

// A component's axis is its number modulo 3.
typedef enum wm_component { WM_EX, WM_EY, WM_EZ, WM_HX, WM_HY, WM_HZ, WM_COMPONENTS } wm_component;

static inline const char *wm_component_name(int component) {
    static const char *const names[] = {"Ex", "Ey", "Ez", "Hx", "Hy", "Hz"};
    return names[component];
}

// A point, line, plane or box. It is flat along an axis where min equals max, and infinite along one that
// the case leaves out.
typedef struct wm_fdtd_region {
    double min[3], max[3];
    wm_location where;
} wm_fdtd_region;

// Modes count from 1, by falling effective index.
typedef struct wm_mode_choice {
    int number;        // 0 if the case gives none
    int electric_axis; // only modes whose E across the guide lies mainly along this axis count; -1 for all
} wm_mode_choice;
