// Finds one mode of a section at one frequency.
#pragma once

#include "engine/fdtd/modes/operator.h"

// The six components on a section's points, smooth in frequency, and real in a guide without loss. In the
// terms of operator.h: e; along the normal the divergence and the curl; and g in the place of the H that
// crosses each E.
typedef struct wm_fdtd_profile {
    double complex square; // of the effective index; 0 if a search found no such mode
    double first_square;   // of the first mode that the search met, which has the highest index
    int counted;           // how many modes of the wanted polarisation the search met
    double complex *fields[WM_COMPONENTS];
} wm_fdtd_profile;

typedef struct wm_fdtd_mode_request {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_section *section;
    wm_mode_choice choice;
    // If given, the search is not for a number, but for the mode that shares `least_likeness` of its power
    // with this one.
    const wm_fdtd_profile *similar;
    double least_likeness;
    double similar_frequency; // 0 unless that is a mode of this very section
    double least_square;      // the real part at which the search gives up
} wm_fdtd_mode_request;

static inline bool wm_fdtd_travels(const wm_fdtd_profile *profile) {
    return creal(profile->square) > 0;
}

// Its six arrays follow each other.
wm_status wm_fdtd_profile_take(const wm_fdtd_section *section, wm_arena *arena, wm_fdtd_profile *profile);
// Fills the profile's arrays. The mean of its e times e, not conjugated, is 1.
wm_status wm_fdtd_mode_search(const wm_fdtd_mode_request *request, double frequency,
                              wm_fdtd_profile *profile);
