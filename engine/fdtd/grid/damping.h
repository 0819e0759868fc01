// An absorbing layer amplifies waves whose phase runs against their energy. Poles make such waves on a
// surface, where the permittivity is negative. So within the layers the poles are damped, in step with the
// layers' loss.
#pragma once

#include "engine/fdtd/grid/grid.h"

// The damping is rounded to a level below this, which stands for none.
enum { WM_FDTD_UNDAMPED = 180 };

typedef struct wm_fdtd_damping {
    double shares[3][2];    // of each layer's loss
    double frequency;       // near which the materials should change least
    double densest;         // the highest permittivity that a surface may face
    const double *rates[3]; // in a step, by twice the coordinate; NULL along an axis that has none
} wm_fdtd_damping;

// Once the shares are set.
wm_status wm_fdtd_damping_tabulate(const wm_fdtd_grid *grid, wm_arena *arena, wm_fdtd_damping *damping);

// Both in Hz. As a circuit, a pole gains a resistor in series with its inductor, or one across that, or both.
typedef struct wm_fdtd_pole_damping {
    double series, parallel;
} wm_fdtd_pole_damping;

int wm_fdtd_damping_level(const wm_fdtd_grid *grid, const wm_fdtd_damping *damping, int component,
                          const int index[3]);
wm_fdtd_pole_damping wm_fdtd_damping_of(const wm_fdtd_grid *grid, const wm_fdtd_damping *damping, int level,
                                        const wm_optics *optics, const wm_pole *pole);
