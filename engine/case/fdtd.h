// The `fdtd` section of a case, with the probes that belong to it.
#pragma once

#include "engine/case/fdtd_grid.h"
#include "engine/case/fdtd_probes.h"
#include "engine/case/fdtd_scene.h"
#include "engine/case/fdtd_sources.h"

typedef enum wm_fdtd_update { WM_UPDATE_AUTOMATIC, WM_UPDATE_FUSED, WM_UPDATE_IN_PLACE } wm_fdtd_update;

typedef struct wm_fdtd_case {
    wm_location where;
    wm_setting spacing; // on a graded axis the widest cell
    wm_fdtd_grading grading;
    wm_setting snapshot_spacing;
    wm_fdtd_side sides[3][2];
    wm_fdtd_mirror mirrors[3];
    wm_fdtd_bloch bloch;
    int pml_cells;
    bool smoothing;
    wm_fdtd_update update;
    wm_fdtd_scene scene;
    // `reference`: a second scene, run alongside, whose flux through `incident` is the incident power.
    bool has_reference;
    wm_fdtd_scene reference;
    wm_fdtd_region incident;

    const wm_fdtd_source_case *sources; // at least one
    size_t source_count;
    const wm_fdtd_probe *probes;
    size_t probe_count;
    const struct wm_calcs_case *user; // `properties` and `calcs`; NULL without either
} wm_fdtd_case;

static inline bool wm_fdtd_has_mirrors(const wm_fdtd_case *fdtd) {
    return fdtd->mirrors[0].given || fdtd->mirrors[1].given || fdtd->mirrors[2].given;
}

// Whether two axes or more have absorbing layers, so that a source has a near field and a far one.
bool wm_fdtd_can_radiate(const wm_case *description);
// The lowest frequency at which a probe's result rests on radiated power; infinite if there is none.
double wm_fdtd_lowest_radiated(const wm_fdtd_probe *probe);
