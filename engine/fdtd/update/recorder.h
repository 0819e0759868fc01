// Samples of single values of a scene, kept on the devices until many can be read at once. `kind` names one
// of the recorders that each subdomain has.
#pragma once

#include "engine/fdtd/update/solver.h"

// Makes room for a sample of these taps in each step of a batch.
wm_status wm_fdtd_recorder_open(const wm_fdtd_solver *solver, int kind, const wm_fdtd_tap *taps, size_t count,
                                wm_arena *arena);
// Fills a row at the clock's step: at once, or in the sweep that will take the fields there.
wm_status wm_fdtd_recorder_sample(const wm_fdtd_solver *solver, int kind, int row);
// Collective; the solver must not lag. Waits, and gives all ranks the first `rows` samples of all `width`
// taps. `values` is 0 before.
wm_status wm_fdtd_recorder_gather(const wm_fdtd_solver *solver, int kind, size_t rows, size_t width,
                                  double *values);
