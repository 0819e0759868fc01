// What `wavemote check` says of an FDTD case.
#pragma once

#include "engine/fdtd/update/solver.h"

// Collective. The two sizes are those of this rank's spectra.
wm_status wm_fdtd_describe(const wm_fdtd_solver *solver, double probe_bytes, double map_bytes, wm_text *text);
