// A set of the cells of a regular grid, at one bit each.
#pragma once

#include "engine/geometry/space/bounds.h"
#include "engine/util/arena.h"

// Cell i of an axis begins at origin + i step. Only the cells from `first` up to `end` can be in the set, so
// that the sets of one grid round alike and yet each is small. A 2-D grid has the one layer 0.
typedef struct wm_voxels {
    int dimensions;
    double origin[3], step[3];
    int64_t first[3], end[3];
    size_t row_words;
    uint64_t *words;
} wm_voxels;

// Set the members up to `end` first. The set starts empty.
wm_status wm_voxels_allocate(wm_arena *arena, wm_voxels *voxels);

static inline uint64_t *wm_voxels_row(const wm_voxels *voxels, int64_t y, int64_t z) {
    const int64_t row = (z - voxels->first[2]) * (voxels->end[1] - voxels->first[1]) + y - voxels->first[1];
    return voxels->words + (size_t)row * voxels->row_words;
}

// These two take only cells from `first` up to `end`.
static inline void wm_voxels_add(wm_voxels *voxels, const int64_t cell[3]) {
    const uint64_t bit = (uint64_t)(cell[0] - voxels->first[0]);
    wm_voxels_row(voxels, cell[1], cell[2])[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline bool wm_voxels_has(const wm_voxels *voxels, const int64_t cell[3]) {
    const uint64_t bit = (uint64_t)(cell[0] - voxels->first[0]);
    return wm_voxels_row(voxels, cell[1], cell[2])[bit / 64] >> bit % 64 & 1;
}

// These two go along x from a cell. The second gives the first that is not in the set, or `end`.
void wm_voxels_add_run(wm_voxels *voxels, const int64_t cell[3], int64_t length);
int64_t wm_voxels_next_gap(const wm_voxels *voxels, const int64_t cell[3], int64_t end);
