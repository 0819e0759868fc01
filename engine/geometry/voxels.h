// A set of the cells of a regular grid, at one bit each.
#pragma once

#include "engine/geometry/shape.h"

// Cell i of an axis begins at origin + i step. Only the cells from `first` up to `end` can be in the set, so
// that the sets of one grid round alike and yet each is small. A 2-D grid has the one layer 0.
typedef struct wm_voxels {
    int dimensions;
    double origin[3], step[3];
    int64_t first[3], end[3];
    size_t row_words;
    uint64_t *words;
    uint16_t *parts; // of a union, 1 more than the part that each cell belongs to; else NULL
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

enum { WM_MOST_VOXEL_PARTS = UINT16_MAX };

typedef struct wm_voxel_part {
    const wm_shape *shape;
    bool is_hole;
} wm_voxel_part;

// Whether both are plain sets of one grid.
bool wm_voxels_can_join(const wm_shape *first, const wm_shape *second);
// The union that knows its parts, of which later ones replace earlier ones.
wm_status wm_voxels_join(wm_arena *arena, const wm_voxel_part *parts, int count, wm_shape *joined);
// Of such a union, or -1 outside it.
int wm_voxels_part_at(const wm_shape *joined, const double point[3]);
// The one part that fills a box, or -1.
int wm_voxels_part_over(const wm_shape *joined, const wm_bounds *box);

static inline int wm_voxels_part(const wm_voxels *voxels, int64_t x, int64_t y, int64_t z) {
    const int64_t *first = voxels->first, *end = voxels->end;
    const uint64_t columns = (uint64_t)(end[0] - first[0]), rows = (uint64_t)(end[1] - first[1]),
                   i = (uint64_t)(x - first[0]), j = (uint64_t)(y - first[1]), k = (uint64_t)(z - first[2]);
    return i < columns && j < rows && k < (uint64_t)(end[2] - first[2])
               ? voxels->parts[(k * rows + j) * columns + i] - 1
               : -1;
}
