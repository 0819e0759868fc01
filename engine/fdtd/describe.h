// What `wavemote check` says of an FDTD case.
#pragma once

#include "engine/fdtd/update/solver.h"

// Collective. `probe_bytes` is what the spectra take on this rank.
wm_status wm_fdtd_describe(const wm_fdtd_solver *solver, double probe_bytes, wm_text *text);
