// The field of a point current in a uniform medium, or in 2-D of a line current, at any distance.
#pragma once

#include "engine/case/fdtd_region.h"

#include <complex.h>

typedef struct wm_fdtd_space {
    int dimensions;
    double wavenumber;
    double impedance; // over that of vacuum
} wm_fdtd_space;

// H and electric currents are times the impedance of vacuum. The current lies along `component`, which is of
// E for an electric one, and `offset` leads from it to the point.
void wm_fdtd_green(const wm_fdtd_space *space, int component, const double offset[3],
                   double complex fields[WM_COMPONENTS]);
