// From materials to the coefficients of the update.
#pragma once

#include "engine/fdtd/mixture.h"

// A step of one pole, in units of E. Its polarisation P changes by J, and `share` of it is present:
//   P = P + J + immediate share E;   J = retained J + drive share E - restoring P
// This matches the real4 of advance_poles.
typedef struct wm_fdtd_recurrence {
    double retained, drive, restoring, immediate;
} wm_fdtd_recurrence;

// new = old_weight old + curl_weight (curl - currents)
typedef struct wm_fdtd_response {
    double curl_weight, old_weight;
    double shares[WM_FDTD_MOST_MIXED]; // how much of each material's conductivity and poles acts
} wm_fdtd_response;

wm_fdtd_recurrence wm_fdtd_recurrence_of(const wm_pole *pole, double time_step);
void wm_fdtd_respond(const wm_fdtd_geometry *geometry, const wm_fdtd_mixture *mixture, int component,
                     wm_fdtd_response *response);
