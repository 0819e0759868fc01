// Cuts a grid of cells into one box for each partition by recursive bisection, balancing a load.
#pragma once

#include "engine/parallel/partitions.h"

// Cells from `low` up to, and without, `high`. It may be empty.
typedef struct wm_cell_box {
    int32_t low[3], high[3];
} wm_cell_box;

// Adds this rank's load in each plane of cells to `planes`: for each box, cells[0] planes along x, then
// those along y and z.
typedef wm_status wm_plane_counter(void *context, const wm_cell_box *boxes, int box_count, uint64_t *planes);

// Collective. Each cut lies across the axis that gives the best balance for the least halo.
wm_status wm_bisect(const wm_partitions *partitions, const int32_t cells[3], wm_plane_counter *count_planes,
                    void *context, wm_cell_box *boxes);
