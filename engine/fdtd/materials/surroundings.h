// What lies on the surfaces through which a wave enters, a far field leaves or the absorbing layers begin.
// The first two assume one plain medium there.
#pragma once

#include "engine/fdtd/materials/geometry.h"

#include <math.h>

typedef struct wm_fdtd_surroundings {
    const wm_optics *medium; // the clear one of lowest index; NULL if there is none
    char intruder[96];       // names something else for a message; empty if there is nothing
} wm_fdtd_surroundings;

// Adds the cells on both sides of the plane `node` across `normal`, within `cells` along the other axes.
wm_status wm_fdtd_survey_plane(const wm_fdtd_geometry *geometry, int normal, int node,
                               const wm_fdtd_box *cells, wm_fdtd_surroundings *surroundings);

// Sets the damping of the poles that run into the absorbing layers.
wm_status wm_fdtd_survey_layers(wm_fdtd_geometry *geometry, double frequency, wm_arena *kept);

static inline double wm_fdtd_index_of(const wm_optics *medium, double frequency) {
    return sqrt(wm_optics_clear_permittivity(medium, frequency) * medium->permeability);
}

// Over that of vacuum.
static inline double wm_fdtd_impedance_of(const wm_optics *medium, double frequency) {
    return sqrt(medium->permeability / wm_optics_clear_permittivity(medium, frequency));
}
