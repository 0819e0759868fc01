// A level in decibels around a circle.
#pragma once

#include "io/charts/chart.h"

enum { WM_POLAR_DECIBELS = 40 };

typedef struct wm_polar {
    const char *name, *caption;
    const char *angle_name, *level_name, *unit;
    const double *angles, *levels; // angles ascend, in radians
    size_t count;
    double top;    // the level on the rim; WM_POLAR_DECIBELS less lies in the middle
    bool from_top; // angles run clockwise from the top, to 180 degrees either way; otherwise as on a graph
} wm_polar;

wm_status wm_polar_draw(const wm_polar *polar, wm_back_end out);
