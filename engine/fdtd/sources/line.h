// A plane wave on a grid of one dimension, so that it has the main grid's dispersion and goes one way only.
#pragma once

#include "engine/util/arena.h"

#include <stdbool.h>

// E[0] follows the signal, H[i] lies half a cell before E[i], and what lies beyond the `used` nodes absorbs.
typedef struct wm_fdtd_line {
    int used, cells;
    double *electric, *magnetic;
    // The Courant number over the permittivity, or the permeability. The caller fills `cells` of each in.
    double *electric_factors, *magnetic_factors;
    // A phase across the wave couples E, or else H, to the other field's component along the line. The
    // couplings are c dt times that wavenumber, over the permittivity and over the permeability.
    double couplings[2];
    bool couples_magnetic;
    double *normal, *undamped; // that component, and what it has added to the field
} wm_fdtd_line;

wm_status wm_fdtd_line_open(int used, wm_arena *arena, wm_fdtd_line *line);
// Advances a step, at whose end E[0] is `next`.
void wm_fdtd_line_step(const wm_fdtd_line *line, double next);
