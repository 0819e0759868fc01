// Where the nodes of an `fdtd` section lie, and the symmetries that its fields have.
#pragma once

#include "engine/case/fdtd_region.h"

typedef enum wm_fdtd_side { WM_FDTD_PML, WM_FDTD_PEC, WM_FDTD_PMC, WM_FDTD_PERIODIC } wm_fdtd_side;

// Nodes that the case asks for along one axis, in ascending order.
typedef struct wm_fdtd_lines {
    const double *at;
    size_t count;
} wm_fdtd_lines;

typedef struct wm_fdtd_refinement {
    wm_fdtd_region region;
    double spacing;
} wm_fdtd_refinement;

typedef struct wm_fdtd_grading {
    wm_location where;
    wm_fdtd_lines lines[3];
    bool automatic[3]; // whether the bodies decide the cells along an axis
    double band[2];    // the frequencies to resolve; both 0 if they are not known
    double cells_per_wavelength, cells_across;
    double growth;   // from one cell to the next
    double finest;   // bodies make no narrower cells, unless a wave that travels in them needs it
    bool has_finest; // from the case; only then does it hold at the edges of flat conductors
    const wm_fdtd_refinement *refinements;
    size_t refinement_count;
} wm_fdtd_grading;

// A plane of symmetry through the middle of the domain, named by the wall that could stand in it.
typedef struct wm_fdtd_mirror {
    bool given;
    wm_fdtd_side kind; // WM_FDTD_PEC or WM_FDTD_PMC
    wm_location where;
} wm_fdtd_mirror;

// One period along an axis multiplies the fields by exp(i wavevector period).
typedef struct wm_fdtd_bloch {
    bool given;
    double wavevector[3];
    wm_location where;
} wm_fdtd_bloch;
