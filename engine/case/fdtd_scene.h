// What fills the grid of a case.
#pragma once

#include "engine/case/fdtd_circuit.h"

typedef struct wm_fdtd_body {
    const char *name;
    wm_location where;
    const wm_optics *optics;
    wm_shape shape;
} wm_fdtd_body;

// Later bodies replace earlier ones, and the rest is the background.
typedef struct wm_fdtd_scene {
    const wm_optics *background; // NULL for vacuum
    const wm_fdtd_body *bodies;
    size_t body_count;
    wm_fdtd_circuit circuit;
} wm_fdtd_scene;
