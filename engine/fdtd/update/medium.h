// A partition's materials on the device: coefficients, and poles with their state.
#pragma once

#include "engine/fdtd/update/subdomain.h"

wm_status wm_fdtd_medium_lay(wm_fdtd_subdomain *subdomain);
// Queued. It follows the update of E and the electric currents.
wm_status wm_fdtd_advance_poles(const wm_fdtd_subdomain *subdomain);

// For POLE_PARAMETERS in kernels/fdtd/update/sparse.cl.
#define WM_FDTD_POLE_ARGUMENTS(list)                                                                         \
    WM_BUFFER("addresses", (list)->addresses), WM_BUFFER("starts", (list)->starts),                          \
        WM_BUFFER("curl_weights", (list)->curl_weights), WM_BUFFER("poles", (list)->poles),                  \
        WM_BUFFER("shares", (list)->shares), WM_BUFFER("recurrences", (list)->recurrences),                  \
        WM_BUFFER("states", (list)->states)
