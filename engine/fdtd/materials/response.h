// From materials to the coefficients of the update.
#pragma once

#include "engine/fdtd/materials/averaging.h"

// new = old_weight old + curl_weight (curl - currents)
typedef struct wm_fdtd_response {
    double curl_weight, old_weight;
    double shares[WM_FDTD_MOST_AVERAGED]; // how much of each material's conductivity and poles acts
} wm_fdtd_response;

void wm_fdtd_respond(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average, int component,
                     wm_fdtd_response *response);
// Changes the response of a component of E for the damping of its poles in an absorbing layer.
void wm_fdtd_damp_response(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average, int component,
                           const int index[3], wm_fdtd_response *response);
// All that the update sees, as a relative permittivity; for a component of H, the permeability. It means
// nothing on a perfect conductor.
double complex wm_fdtd_permittivity(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average,
                                    int component, double frequency);
// The bodies' part of that, as steps of this length have it; 0 gives the limit of short ones.
double complex wm_fdtd_bulk_permittivity(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average,
                                         int component, double frequency, double time_step);
