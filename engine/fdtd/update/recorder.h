// Samples of single values of a scene, kept on the devices until many can be read at once. `kind` names one
// of the recorders that each subdomain has.
#pragma once

#include "engine/fdtd/update/solver.h"

typedef struct wm_fdtd_recorded {
    uint64_t address;
    size_t tap; // its place in the list of all partitions
} wm_fdtd_recorded;

// Sorts `points`, and makes room for `rows` samples of each.
wm_status wm_fdtd_recorder_open(wm_fdtd_subdomain *subdomain, int kind, wm_fdtd_recorded *points,
                                size_t count, size_t rows);
// Queued.
wm_status wm_fdtd_recorder_sample(const wm_fdtd_solver *solver, int kind, int row);
// Collective. Waits, and gives all ranks the first `rows` samples of all `width` taps. `values` is 0 before.
wm_status wm_fdtd_recorder_gather(const wm_fdtd_solver *solver, int kind, size_t rows, size_t width,
                                  double *values);
