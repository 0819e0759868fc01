// Finds one mode of a section at one frequency.
#pragma once

#include "engine/fdtd/modes/operator.h"

// The six components on a section's points, each made real and smooth in frequency. In the terms of
// operator.h: e; along the normal the divergence and the curl; and g in the place of the H that crosses each
// E.
typedef struct wm_fdtd_profile {
    double square; // of the effective index
    double *fields[WM_COMPONENTS];
} wm_fdtd_profile;

typedef struct wm_fdtd_mode_request {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_section *section;
    wm_mode_choice choice;
} wm_fdtd_mode_request;

// With `similar`, the same mode at a frequency nearby, it follows that one. The profile's fields are given,
// and all 0. The mean square of its e is 1.
wm_status wm_fdtd_mode_search(const wm_fdtd_mode_request *request, double frequency,
                              const wm_fdtd_profile *similar, wm_fdtd_profile *profile);
