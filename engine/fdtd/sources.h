// What each source adds to the fields in a step. The host works the signals out, many steps ahead.
#pragma once

#include "engine/fdtd/plan.h"

// A row has two columns for each source: what it adds to H, and what it adds to E.
enum { WM_FDTD_SIGNAL_ROWS = 256 };

// A plane wave enters between the node `node` and the H half a cell behind it, as a pair of current sheets.
typedef struct wm_fdtd_wave {
    int node;
    int electric, magnetic; // the components
    double magnetic_sign;   // of H where E is positive
    const wm_optics *medium;
    double delay; // from the source's true position to the node
    wm_fdtd_line line;
} wm_fdtd_wave;

typedef struct wm_fdtd_sources {
    const wm_fdtd_plan *plan;
    wm_fdtd_wave *waves; // by source
    double *scales;      // from each source's signal to V/m
    size_t column_count;
    double *rows;
    int64_t first_step, next_step; // the rows hold these steps
} wm_fdtd_sources;

// Checks the sources, and sets the plan's field unit so that the fields are near 1.
wm_status wm_fdtd_sources_plan(wm_fdtd_plan *plan, wm_fdtd_sources *sources);
// Makes the rows hold a step, which is none before those they held. Gives whether they changed.
bool wm_fdtd_sources_reach(wm_fdtd_sources *sources, int64_t step);
// The transform of the first source's signal over so many steps, as a sum of samples.
double complex wm_fdtd_source_spectrum(const wm_fdtd_sources *sources, double frequency, int64_t steps);
// The power that the first source, a plane wave, sends through a square metre for a signal of amplitude 1.
double wm_fdtd_wave_intensity(const wm_fdtd_sources *sources, double frequency);
