// Subpixel averaging: how much of each material the cell around a component holds, and how its surfaces face.
#pragma once

#include "engine/fdtd/materials/geometry.h"

// Any further materials in one cell are left out.
enum { WM_FDTD_MOST_AVERAGED = 12 };

typedef struct wm_fdtd_average {
    int count;
    int materials[WM_FDTD_MOST_AVERAGED];
    double fills[WM_FDTD_MOST_AVERAGED]; // they sum to 1
    double normal_share;                 // the square of the surface normal's part along the component
    // A plasmonic metal that fills the cell may have gathered this much more, in place of material
    // `displaced`.
    double surplus;
    int displaced;
    wm_fdtd_subcell subcell;
} wm_fdtd_average;

// `overlay` covers the cell, and `scratch` has room for its solids. A perfect conductor has all of a
// component or none; what it cuts off is in the subcell's `excess`. Marks the solids that it finds as seen.
void wm_fdtd_average_cell(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int *scratch,
                          int component, const int index[3], wm_fdtd_average *average);
void wm_fdtd_make_pure(const wm_fdtd_geometry *geometry, int solid, wm_fdtd_average *average);
