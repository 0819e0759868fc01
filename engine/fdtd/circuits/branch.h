// Circuits across an edge of the grid. They act as a susceptibility, so the update needs no code for them.
#pragma once

#include "engine/fdtd/grid/damping.h"

// A step of one pole, in units of E. Its polarisation P changes by J, and `share` of it is present:
//   P = P + J + immediate share E;   J = retained J + drive share E - restoring P
// This matches the recurrences of kernels/fdtd/update/poles.cl.
typedef struct wm_fdtd_recurrence {
    double retained, drive, restoring, immediate;
} wm_fdtd_recurrence;

// A resistor, an inductor and a capacitor in series. The elastance is 1 over the capacitance.
typedef struct wm_fdtd_branch {
    double resistance, inductance, elastance;
} wm_fdtd_branch;

enum { WM_FDTD_BRANCH_POLES = 2, WM_FDTD_MOST_BRANCHES = 32 };

// Branches in parallel. Each has WM_FDTD_BRANCH_POLES numbers of poles from `first_pole` on, unless that is
// -1.
typedef struct wm_fdtd_load {
    const wm_fdtd_branch *branches;
    int branch_count, first_pole;
} wm_fdtd_load;

// What a branch adds to the update of an edge whose length over its area is 1/m:
//   (instant + conduction + the poles' immediate) new E = (instant - conduction) old E + curl H - the poles'
//   J
typedef struct wm_fdtd_branch_step {
    double instant, conduction;
    int pole_count;
    wm_fdtd_recurrence poles[WM_FDTD_BRANCH_POLES];
} wm_fdtd_branch_step;

wm_fdtd_recurrence wm_fdtd_recurrence_of(const wm_pole *pole, double time_step);
// A pole in an absorbing layer. `instant` and `conduction` are what that adds.
wm_fdtd_branch_step wm_fdtd_damped_step_of(const wm_optics *optics, const wm_pole *pole,
                                           wm_fdtd_pole_damping damping, double time_step);
// By the trapezoidal rule, which is stable for any values and any step.
wm_fdtd_branch_step wm_fdtd_branch_step_of(const wm_fdtd_branch *branch, double time_step);
bool wm_fdtd_branch_has_poles(const wm_fdtd_branch *branch);
// The susceptibility of the same edge, for fields that vary as exp(-i w t).
double complex wm_fdtd_branch_susceptibility(const wm_fdtd_branch *branch, double frequency);

// These give the number of branches. Those of a sheet are of one square and those of a wire of one metre;
// they hold for times from `shortest`.
int wm_fdtd_branches_of_element(const wm_fdtd_lumped *element,
                                wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]);
int wm_fdtd_branches_of_sheet(const wm_fdtd_sheet *sheet, double shortest,
                              wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]);
int wm_fdtd_branches_of_wire(const wm_fdtd_wire *wire, double shortest,
                             wm_fdtd_branch branches[WM_FDTD_MOST_BRANCHES]);
