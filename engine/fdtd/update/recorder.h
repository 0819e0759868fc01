// Readings of a scene, whose samples stay on the devices until those of a batch can be read at once.
#pragma once

#include "engine/fdtd/update/solver.h"

// Each reading is a weighted sum of values.
typedef struct wm_fdtd_readings {
    WM_LIST(wm_fdtd_tap) taps;
    WM_LIST(size_t) ends; // of each reading's taps
} wm_fdtd_readings;

void wm_fdtd_readings_free(wm_fdtd_readings *readings);

// `kind` names one of the recorders that each subdomain has.
wm_status wm_fdtd_recorder_open(const wm_fdtd_solver *solver, int kind, const wm_fdtd_readings *readings,
                                wm_arena *arena);
// Fills a row at the clock's step: at once, or in the pass that will take the fields there.
wm_status wm_fdtd_recorder_sample(const wm_fdtd_solver *solver, int kind, int row);
// Takes the samples that were put off until this step of the batch, after it has been taken alone.
wm_status wm_fdtd_recorders_catch_up(const wm_fdtd_solver *solver, int step);
// Collective; the solver must not lag. Waits, and appends the first `rows` of all readings, times `unit`.
wm_status wm_fdtd_recorder_gather(const wm_fdtd_solver *solver, int kind, const wm_fdtd_readings *readings,
                                  size_t rows, double unit, wm_numbers *sums);
