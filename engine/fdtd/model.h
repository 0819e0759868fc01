// Maxwell's equations on a Yee grid. Its scheme is wm_integrator_yee.
#pragma once

#include "engine/fdtd/update/solver.h"

extern const wm_model_type wm_fdtd_model;

// What a model holds, for one that drives it.
typedef struct wm_fdtd_insides {
    const wm_fdtd_plan *plan;
    const wm_fdtd_sources *sources;
    wm_fdtd_solver *solvers; // of each scene
    unsigned snapshot_components;
} wm_fdtd_insides;

wm_fdtd_insides wm_fdtd_model_insides(void *handle);
