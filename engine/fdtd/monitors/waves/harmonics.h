// The waves exp(i k x) that fit a periodic axis, as the grid samples them.
#pragma once

#include "engine/fdtd/grid/grid.h"

typedef struct wm_fdtd_harmonics {
    int first, count; // their orders
    int cells;
    double spacing;            // the root mean square of the cells' widths
    double bloch, fundamental; // the wavenumber of order 0, and the step to the next
    // On the nodes and between them, order by order. The sum of these times a field's values is its
    // amplitude.
    double complex *weights[2];
} wm_fdtd_harmonics;

// Lists the orders that can travel where waves have this wavenumber; there may be none. The third axis of a
// 2-D grid has order 0 alone. The weights stay unset.
wm_fdtd_harmonics wm_fdtd_harmonics_within(const wm_fdtd_grid *grid, int axis, double wavenumber);
// What the grid's differences make of an order's wavenumber.
double wm_fdtd_harmonic_wavenumber(const wm_fdtd_harmonics *harmonics, int order);
wm_status wm_fdtd_harmonics_weigh(const wm_fdtd_grid *grid, int axis, wm_arena *arena,
                                  wm_fdtd_harmonics *harmonics);
