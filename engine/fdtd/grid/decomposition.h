// Cuts the grid into one box for each partition, by planes across up to three axes.
#pragma once

#include "engine/fdtd/grid/grid.h"

// Cuts across x lie multiples of this from the first kept cell, so that vectors of any width hold the same
// cells on any ranks.
enum { WM_FDTD_WIDEST_VECTOR = 16 };

// Partitions are numbered with x varying fastest.
typedef struct wm_fdtd_decomposition {
    int counts[3];
    int *cuts[3]; // counts + 1 indices
} wm_fdtd_decomposition;

// Finds the cuts with which the slowest partition finishes first, given the cost of absorbing layers and
// poles, and the devices' relative speeds. Nonzero entries of `wanted` fix the number of partitions along an
// axis.
wm_status wm_fdtd_decompose(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, const double *speeds,
                            int count, const int wanted[3], wm_arena *arena,
                            wm_fdtd_decomposition *decomposition);
wm_fdtd_box wm_fdtd_partition_box(const wm_fdtd_decomposition *decomposition, int partition);
// The partition that lies `step` (-1, 0 or 1 along each axis) away, or -1 beyond a wall.
int wm_fdtd_neighbour(const wm_fdtd_grid *grid, const wm_fdtd_decomposition *decomposition, int partition,
                      const int step[3]);
