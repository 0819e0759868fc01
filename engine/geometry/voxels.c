#include "engine/geometry/voxels.h"

wm_status wm_voxels_allocate(wm_arena *arena, wm_voxels *voxels) {
    const int64_t rows = (voxels->end[1] - voxels->first[1]) * (voxels->end[2] - voxels->first[2]);
    voxels->row_words = wm_divide_up((size_t)(voxels->end[0] - voxels->first[0]), 64);
    WM_TAKE(arena, voxels->words, (size_t)rows * voxels->row_words);
    return WM_OK;
}

// Those of a word's bits that lie from bit `first` to bit `last` of its row.
static uint64_t mask_of(uint64_t word, uint64_t first, uint64_t last) {
    return (word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX) &
           (word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX);
}

void wm_voxels_add_run(wm_voxels *voxels, const int64_t cell[3], int64_t length) {
    const uint64_t first = (uint64_t)(cell[0] - voxels->first[0]), last = first + (uint64_t)length - 1;
    uint64_t *row = wm_voxels_row(voxels, cell[1], cell[2]);
    for (uint64_t word = first / 64; word <= last / 64; word++)
        row[word] |= mask_of(word, first, last);
}

int64_t wm_voxels_next_gap(const wm_voxels *voxels, const int64_t cell[3], int64_t end) {
    const uint64_t first = (uint64_t)(cell[0] - voxels->first[0]),
                   last = (uint64_t)(end - 1 - voxels->first[0]);
    const uint64_t *row = wm_voxels_row(voxels, cell[1], cell[2]);
    for (uint64_t word = first / 64; cell[0] < end && word <= last / 64; word++) {
        const uint64_t gaps = ~row[word] & mask_of(word, first, last);
        if (gaps != 0)
            return voxels->first[0] + (int64_t)(64 * word) + __builtin_ctzll(gaps);
    }
    return end;
}

static double face_at(const wm_voxels *voxels, int axis, int64_t cell) {
    return voxels->origin[axis] + (double)cell * voxels->step[axis];
}

wm_bounds wm_voxels_bounds(const wm_voxels *voxels) {
    wm_bounds bounds;
    for (int axis = 0; axis < 3; axis++) {
        bounds.min[axis] = axis < voxels->dimensions ? face_at(voxels, axis, voxels->first[axis]) : -INFINITY;
        bounds.max[axis] = axis < voxels->dimensions ? face_at(voxels, axis, voxels->end[axis]) : INFINITY;
    }
    return bounds;
}

// From `first - 1` to `end`. A position on a face belongs to the cell above, however it was rounded.
static int64_t cell_at(const wm_voxels *voxels, int axis, double position) {
    if (axis >= voxels->dimensions)
        return 0;
    const double cell = floor((position - voxels->origin[axis]) / voxels->step[axis] + 1e-9);
    return !(cell >= (double)voxels->first[axis]) ? voxels->first[axis] - 1
           : cell >= (double)voxels->end[axis]    ? voxels->end[axis]
                                                  : (int64_t)cell;
}

bool wm_voxels_contain(const wm_voxels *voxels, const double point[3]) {
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = cell_at(voxels, axis, point[axis]);
        if (cell[axis] < voxels->first[axis] || cell[axis] == voxels->end[axis])
            return false;
    }
    return wm_voxels_has(voxels, cell);
}

wm_cover wm_voxels_cover(const wm_voxels *voxels, const wm_bounds *box) {
    int64_t low[3], high[3];
    bool has_full = false, has_empty = false;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_at(voxels, axis, box->min[axis]);
        high[axis] = cell_at(voxels, axis, box->max[axis]);
        has_empty |= low[axis] < voxels->first[axis] || high[axis] == voxels->end[axis];
        low[axis] = WM_MAX(low[axis], voxels->first[axis]);
        high[axis] = WM_MIN(high[axis], voxels->end[axis] - 1);
        if (low[axis] > high[axis])
            return WM_COVER_NONE;
    }
    const uint64_t first = (uint64_t)(low[0] - voxels->first[0]),
                   last = (uint64_t)(high[0] - voxels->first[0]);
    for (int64_t z = low[2]; z <= high[2]; z++)
        for (int64_t y = low[1]; y <= high[1]; y++) {
            const uint64_t *row = wm_voxels_row(voxels, y, z);
            for (uint64_t word = first / 64; word <= last / 64; word++) {
                const uint64_t mask = mask_of(word, first, last);
                has_full |= (row[word] & mask) != 0;
                has_empty |= (~row[word] & mask) != 0;
            }
            if (has_full && has_empty)
                return WM_COVER_CUT;
        }
    return has_full ? WM_COVER_ALL : WM_COVER_NONE;
}

double wm_voxels_next_face(const wm_voxels *voxels, int axis, double position) {
    for (int64_t cell = cell_at(voxels, axis, position) + 1; cell <= voxels->end[axis]; cell++)
        if (face_at(voxels, axis, cell) > position)
            return face_at(voxels, axis, cell);
    return INFINITY;
}
