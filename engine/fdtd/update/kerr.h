// Kerr media. The linear update runs as usual, and the points that hold such a medium are then corrected.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// The largest coefficient in the scene, or 0.
double wm_fdtd_largest_kerr(const wm_fdtd_geometry *geometry);
// Refuses what holds only for linear media.
wm_status wm_fdtd_kerr_check(const wm_fdtd_geometry *geometry, const wm_fdtd_case *fdtd);
// Lists the subdomain's points. Call it once the medium is laid.
wm_status wm_fdtd_kerr_place(wm_fdtd_subdomain *subdomain);
// These queue the two halves of the correction. If the grid holds several components of E, the ghosts must be
// filled between them.
wm_status wm_fdtd_kerr_prepare(const wm_fdtd_subdomain *subdomain);
wm_status wm_fdtd_kerr_solve(const wm_fdtd_subdomain *subdomain);
