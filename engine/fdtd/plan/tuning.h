// How each device runs the update. No choice here changes a bit of the result.
#pragma once

#include "engine/device/device.h"

struct wm_fdtd_plan;

enum { WM_FDTD_MOST_BLOCK_STEPS = 16, WM_FDTD_MOST_TILE_STEPS = 4 };

typedef struct wm_fdtd_tuning {
    int lanes;
    bool whole_rows; // a work item takes a row, not a vector
    bool fused;
    bool tiled;     // fused, with temporal blocking
    bool is_forced; // temporal blocking was asked for
    int group[3];   // 0: chosen for each launch
    int strip;      // rows that a sweep keeps in cache; 0: chosen; negative: no sweep
    int steps;      // that a pass may take at once; 0: chosen; negative: no temporal blocking
    int slabs;      // that a sweep shares among the threads; 0: chosen
    int ahead;    // rows by which the fused kernel prefetches, and planes by which tiles do; negative: chosen
    int items;    // in the work-group of a tile
    int tiles[3]; // along each axis; 0: chosen
} wm_fdtd_tuning;

static inline bool wm_fdtd_sweeps(const wm_fdtd_tuning *tuning) {
    return tuning->whole_rows && !tuning->fused && tuning->strip >= 0;
}

// WAVEMOTE_FDTD_TUNING holds words such as "lanes=4 group=32x4x1". Leaves `values` as they are without the
// key.
void wm_fdtd_read_tuning(const char *key, int *values, int count);
wm_status wm_fdtd_choose_tuning(const struct wm_fdtd_plan *plan, const wm_device_info *device,
                                wm_fdtd_tuning *tuning);
// Collective. Sets the depth of the plan's halos from its decomposition and the tuning of its shares. With
// ghosts that are one cell deep, it turns their temporal blocking off.
wm_status wm_fdtd_choose_halo_depth(struct wm_fdtd_plan *plan);
