// One solve of the fields around the frozen liquid.
#pragma once

#include "engine/core/simulation.h"
#include "engine/coupling/medium.h"

typedef struct wm_solve_outcome {
    int64_t steps;
    bool is_cut_short; // the time ran out before the fields had settled or decayed
    // With heating: the last measurement, and the power that it stands for with the sources as they are
    // driven.
    wm_medium_absorption absorption;
    double power;
} wm_solve_outcome;

// Collective. The medium is laid. Continuous fields carry on until they have settled, and a pulse runs to its
// end. Afterwards the fields are drained.
wm_status wm_solve_fields(wm_simulation *fields, wm_medium *medium, wm_solve_outcome *outcome);
