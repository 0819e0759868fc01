// What fills the grid of a case.
#pragma once

#include "engine/case/fdtd_circuit.h"
#include "engine/case/fdtd_design.h"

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
    // NULL if there is none. It is this body, of its second material, over one of its first.
    const wm_fdtd_design *design;
    size_t design_body;
} wm_fdtd_scene;
