// Plane waves as the grid carries them (Taflove and Hagness, Computational Electrodynamics, chapter 4).
#pragma once

#include "engine/fdtd/grid/grid.h"

typedef struct wm_fdtd_grid_wave {
    double wavenumber;
    double group_share; // its speed along its direction over that of a perfect grid
    double normal[3];   // the unit vector to which E and H are perpendicular
} wm_fdtd_grid_wave;

// What the leapfrog makes of 2 pi frequency / c.
double wm_fdtd_vacuum_wavenumber(const wm_fdtd_grid *grid, double frequency);
// For each axis the root mean square of the cells' widths along the span, which sets the phase across it.
void wm_fdtd_mean_spacings(const wm_fdtd_grid *grid, const wm_fdtd_span *span, double spacings[3]);
// `perfect` is the medium's index times wm_fdtd_vacuum_wavenumber, and `travel` a unit vector.
wm_fdtd_grid_wave wm_fdtd_grid_wave_of(const double spacings[3], double perfect, const double travel[3]);
