// What each source adds to the fields in a step. The host works the signals out, many steps ahead.
#pragma once

#include "engine/fdtd/sources/source.h"

typedef struct wm_fdtd_sources {
    const wm_fdtd_plan *plan;
    wm_fdtd_source *items; // in the case's order
    size_t count, column_count;
    double *rows;
    int64_t first_step, next_step; // the rows hold these steps

    // Collective; may be NULL. The power that ports accept, for transforms that are sums over all steps.
    wm_status (*accepted_power)(void *context, const double *frequencies, size_t count, double *watts);
    void *accepted_context;
} wm_fdtd_sources;

// Collective. Checks the sources, and sets the plan's field unit so that the fields are near 1.
wm_status wm_fdtd_sources_plan(wm_fdtd_plan *plan, wm_fdtd_sources *sources);
// Fills the rows for the batch that begins at a step, which is none before those they held.
void wm_fdtd_sources_fill(wm_fdtd_sources *sources, int64_t step);
// The transform of the first source's signal over so many steps, as a sum of samples.
double complex wm_fdtd_source_spectrum(const wm_fdtd_sources *sources, double frequency, int64_t steps);

// Takes the planned sources. Refuses currents that differ from their images in place, size or
// signal.
wm_status wm_fdtd_check_source_symmetry(const wm_fdtd_plan *plan, const wm_fdtd_source *sources);
