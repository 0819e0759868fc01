// The `fdtd` section of a case, with the probes that belong to it.
#pragma once

#include "engine/base/case_fdtd_probes.h"
#include "engine/base/case_fdtd_scene.h"
#include "engine/base/case_fdtd_sources.h"

typedef enum wm_fdtd_side { WM_FDTD_PML, WM_FDTD_PEC, WM_FDTD_PMC, WM_FDTD_PERIODIC } wm_fdtd_side;

typedef enum wm_fdtd_update { WM_UPDATE_AUTOMATIC, WM_UPDATE_FUSED, WM_UPDATE_IN_PLACE } wm_fdtd_update;

typedef struct wm_fdtd_case {
    wm_location where;
    wm_setting spacing;
    wm_fdtd_side sides[3][2];
    int pml_cells;
    bool smoothing;
    wm_fdtd_update update;
    wm_fdtd_scene scene;
    // `reference`: a second scene, run alongside, whose flux through `incident` is the incident power.
    bool has_reference;
    wm_fdtd_scene reference;
    wm_fdtd_region incident;

    const wm_fdtd_source *sources; // at least one
    size_t source_count;
    const wm_fdtd_probe *probes;
    size_t probe_count;
} wm_fdtd_case;
