// A plane wave on a grid of one dimension, so that it has the main grid's dispersion and goes one way only.
#pragma once

#include "engine/fdtd/circuits/branch.h"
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
    // In a medium with poles the differences change D, which gives E. Both are over the permittivity beyond
    // the poles.
    double *displacement, *normal_field;
    wm_fdtd_recurrence *poles;
    size_t pole_count;
    double (*states)[2]; // by cell, by E across and along the line, and by pole: as in the kernel
} wm_fdtd_line;

wm_status wm_fdtd_line_open(int used, wm_arena *arena, wm_fdtd_line *line);
wm_status wm_fdtd_line_add_poles(wm_fdtd_line *line, const wm_optics *medium, double time_step,
                                 wm_arena *arena);
// Advances a step, at whose end E[0] is `next`.
void wm_fdtd_line_step(const wm_fdtd_line *line, double next);
