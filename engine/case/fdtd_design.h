// A design region: a box of pixels, each of which mixes two materials.
#pragma once

#include "engine/case/optics.h"
#include "engine/numerics/pixels.h"

typedef struct wm_fdtd_design {
    const char *name;
    wm_location where;
    const wm_optics *materials[2]; // of the densities 0 and 1
    double min[3], max[3];
    wm_pixels pixels;
    int extrusion;                             // the axis without pixels, or 3
    double minimum_feature, filter, sharpness; // each 0 if not given
    bool is_given;                             // otherwise all values are 0.5
    const double *values;                      // as the case gives them
    double *densities;                         // what the grid sees; an optimiser sets them between runs
} wm_fdtd_design;
