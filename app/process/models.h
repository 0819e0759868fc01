// The wiring: which model and integrator run a case.
#pragma once

#include "engine/core/simulation.h"

typedef struct wm_model_wiring {
    const wm_model_type *type; // NULL ends a table
    bool (*applies)(const wm_case *description);
    wm_status (*plan)(const wm_case *description, wm_scheme *scheme);
} wm_model_wiring;

extern const wm_model_wiring wm_models[];

// Collective. Creates the simulation with the first of `models` that applies.
wm_status wm_models_create(const wm_model_wiring *models, const wm_case *description,
                           const wm_partitions *partitions, wm_simulation *simulation);
