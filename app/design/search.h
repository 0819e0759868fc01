// The way from a grey start to a binary design. Its course follows from the evaluations alone, so it can be
// replayed from a record of them.
#pragma once

#include "app/design/objective.h"

typedef struct wm_search {
    const wm_fdtd_design *design;
    const wm_goal *goal;
    // Of the design's present densities. `stage` counts from 1, and is late once a start has been chosen.
    wm_status (*evaluate)(void *context, int stage, bool is_late, wm_softness *softness,
                          wm_evaluation *result);
    void *context;
} wm_search;

// Leaves the best binary design in the densities.
wm_status wm_search_run(const wm_search *search);
