// The energy of the fields, the poles and the lumped parts in a box, summed exactly.
#pragma once

#include "engine/fdtd/update/solver.h"

typedef struct wm_fdtd_meter {
    const wm_fdtd_solver *solver;
    struct wm_fdtd_meter_subdomain {
        wm_buffer *weights;
        wm_fdtd_box sites;
    } * subdomains;
    wm_buffer **sums; // of each subdomain
} wm_fdtd_meter;

// It holds `rows` readings. The solver's subdomains and the arena own its memory.
wm_status wm_fdtd_meter_open(const wm_fdtd_solver *solver, const wm_fdtd_span *span, int rows,
                             wm_arena *arena, wm_fdtd_meter *meter);
// Queues a reading: the energy that the scheme conserves, half a step ago, or else the plain sum of squares.
// What the material terms hold is added to `term_row`, which may be the same.
wm_status wm_fdtd_meter_queue(const wm_fdtd_meter *meter, int row, int term_row, bool conserved);
// Collective; waits, and clears the rows. In J, or J/m in 2-D; 0 in a row without a reading; NaN after
// overflow.
wm_status wm_fdtd_meter_collect(const wm_fdtd_meter *meter, int rows, double *energies);
// Collective; waits, and clears the buffers. Totals their first `count` exact sums, at most a batch.
wm_status wm_fdtd_total(wm_ranks *ranks, wm_buffer *const *sums, int buffer_count, size_t count,
                        double *totals);
