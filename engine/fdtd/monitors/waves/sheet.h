// The fields of a sheet of point currents at many points. A tile of the sheet that is far from a point is
// replaced by a few Chebyshev points, so a far point costs about 20 terms for each square wavelength, however
// fine the grid. What a point gets does not depend on the other points.
#pragma once

#include "engine/fdtd/grid/grid.h"
#include "engine/fdtd/monitors/waves/green.h"

// The currents lie at all combinations of the positions, which are in order along each axis.
typedef struct wm_fdtd_current_sheet {
    int component;
    wm_fdtd_box box;      // it starts at 0
    double *positions[3]; // by index
    double complex *currents;
} wm_fdtd_current_sheet;

typedef struct wm_fdtd_observer {
    double position[3];
    double complex fields[WM_COMPONENTS];
    size_t number; // the caller's; these functions reorder the observers
} wm_fdtd_observer;

// Adds to the observers' fields.
wm_status wm_fdtd_sheet_radiate(const wm_fdtd_space *space, const wm_fdtd_current_sheet *sheet,
                                wm_fdtd_observer *observers, size_t count);
// The transpose of that: it takes the fields as weights, and adds to the currents.
wm_status wm_fdtd_sheet_receive(const wm_fdtd_space *space, const wm_fdtd_current_sheet *sheet,
                                wm_fdtd_observer *observers, size_t count);
// Adds how often either works out Green's function. It needs no currents.
wm_status wm_fdtd_sheet_count_terms(const wm_fdtd_space *space, const wm_fdtd_current_sheet *sheet,
                                    wm_fdtd_observer *observers, size_t count, double *terms);
