#include "engine/geometry/voxels.h"

#include "engine/geometry/shape_type.h"

#include <string.h>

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

// From `first - 1` to `end`. A position on a face belongs to the cell above, however it was rounded.
static int64_t cell_at(const wm_voxels *voxels, int axis, double position) {
    if (axis >= voxels->dimensions)
        return 0;
    const double cell = (position - voxels->origin[axis]) / voxels->step[axis] + 1e-9;
    return !(cell >= (double)voxels->first[axis]) ? voxels->first[axis] - 1
           : cell >= (double)voxels->end[axis]    ? voxels->end[axis]
                                                  : (int64_t)cell - ((double)(int64_t)cell > cell);
}

static bool is_in_voxels(const wm_shape *shape, const double point[3]) {
    const wm_voxels *voxels = shape->voxels;
    int64_t cell[3];
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = cell_at(voxels, axis, point[axis]);
        if (cell[axis] < voxels->first[axis] || cell[axis] == voxels->end[axis])
            return false;
    }
    return wm_voxels_has(voxels, cell);
}

// Gives the lowest and highest cells that a box meets, and how the range of the set covers the box.
static wm_cover find_cells(const wm_voxels *voxels, const wm_bounds *box, int64_t low[3], int64_t high[3]) {
    bool sticks_out = false;
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_at(voxels, axis, box->min[axis]);
        high[axis] = cell_at(voxels, axis, box->max[axis]);
        sticks_out |= low[axis] < voxels->first[axis] || high[axis] == voxels->end[axis];
        low[axis] = WM_MAX(low[axis], voxels->first[axis]);
        high[axis] = WM_MIN(high[axis], voxels->end[axis] - 1);
        if (low[axis] > high[axis])
            return WM_COVER_NONE;
    }
    return sticks_out ? WM_COVER_CUT : WM_COVER_ALL;
}

static wm_cover voxel_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    (void)margin;
    const wm_voxels *voxels = shape->voxels;
    int64_t low[3], high[3];
    const wm_cover range = find_cells(voxels, box, low, high);
    if (range == WM_COVER_NONE)
        return range;
    bool has_full = false, has_empty = range == WM_COVER_CUT;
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

static double gap_to(const wm_voxels *voxels, int axis, int64_t cell, const double point[3]) {
    const double gap =
        fmax(face_at(voxels, axis, cell) - point[axis], point[axis] - face_at(voxels, axis, cell + 1));
    return axis < voxels->dimensions ? fmax(gap, 0) : 0;
}

// To the nearest cell of the other kind. It takes time with the number of cells within the limit.
static double voxel_distance(const wm_shape *shape, const double point[3], double limit) {
    const wm_voxels *voxels = shape->voxels;
    const bool is_inside = is_in_voxels(shape, point);
    double nearest = limit;
    for (int axis = 0; is_inside && axis < voxels->dimensions; axis++)
        nearest = fmin(nearest, fabs(wm_slab_distance(shape, axis, point)));
    const wm_bounds around = wm_bounds_grown(wm_bounds_of(point, point), nearest);
    int64_t low[3], high[3], cell[3];
    if (find_cells(voxels, &around, low, high) == WM_COVER_NONE)
        return limit;
    for (cell[2] = low[2]; cell[2] <= high[2]; cell[2]++)
        for (cell[1] = low[1]; cell[1] <= high[1]; cell[1]++) {
            const double across = hypot(gap_to(voxels, 1, cell[1], point), gap_to(voxels, 2, cell[2], point));
            for (cell[0] = low[0]; cell[0] <= high[0] && across < nearest; cell[0]++)
                if (wm_voxels_has(voxels, cell) != is_inside)
                    nearest = fmin(nearest, hypot(across, gap_to(voxels, 0, cell[0], point)));
        }
    return is_inside ? -nearest : nearest;
}

static double next_face(const wm_shape *shape, int axis, double position) {
    const wm_voxels *voxels = shape->voxels;
    for (int64_t cell = cell_at(voxels, axis, position) + 1; cell <= voxels->end[axis]; cell++)
        if (face_at(voxels, axis, cell) > position)
            return face_at(voxels, axis, cell);
    return INFINITY;
}

static wm_status move_voxels(wm_arena *arena, const wm_placement *placement, wm_shape *shape) {
    if (placement->rotation[0][0] != 1 || placement->rotation[1][1] != 1)
        return wm_shape_place(arena, placement, shape);
    wm_voxels *moved = NULL;
    WM_COPY(arena, moved, shape->voxels, 1);
    for (int axis = 0; axis < 3; axis++)
        moved->origin[axis] += placement->shift[axis];
    *shape = wm_voxel_shape(moved);
    return WM_OK;
}

wm_shape wm_voxel_shape(const wm_voxels *voxels) {
    static const wm_shape_type type = {.distance = voxel_distance,
                                       .contains = is_in_voxels,
                                       .cover = voxel_cover,
                                       .next_face = next_face,
                                       .move = move_voxels};
    wm_shape shape = {.type = &type,
                      .dimensions = voxels->dimensions,
                      .is_blocky = true,
                      .is_stepped = true,
                      .voxels = voxels};
    for (int axis = 0; axis < 3; axis++) {
        shape.min[axis] = axis < voxels->dimensions ? face_at(voxels, axis, voxels->first[axis]) : -INFINITY;
        shape.max[axis] = axis < voxels->dimensions ? face_at(voxels, axis, voxels->end[axis]) : INFINITY;
    }
    return shape;
}

static bool is_plain_set(const wm_shape *shape) {
    return shape->type->contains == is_in_voxels && !shape->condition;
}

bool wm_voxels_can_join(const wm_shape *first, const wm_shape *second) {
    bool can = is_plain_set(first) && is_plain_set(second);
    for (int axis = 0; can && axis < first->dimensions; axis++)
        can = first->voxels->origin[axis] == second->voxels->origin[axis] &&
              first->voxels->step[axis] == second->voxels->step[axis];
    return can;
}

static void label_part(const wm_voxels *part, uint16_t label, wm_voxels *all) {
    const int64_t columns = all->end[0] - all->first[0], rows = all->end[1] - all->first[1];
    for (int64_t z = part->first[2]; z < part->end[2]; z++)
        for (int64_t y = part->first[1]; y < part->end[1]; y++) {
            const uint64_t *row = wm_voxels_row(part, y, z);
            uint64_t *joined = wm_voxels_row(all, y, z);
            uint16_t *labels = all->parts + ((z - all->first[2]) * rows + y - all->first[1]) * columns;
            for (size_t word = 0; word < part->row_words; word++)
                for (uint64_t bits = row[word]; bits != 0; bits &= bits - 1) {
                    const size_t x =
                        (size_t)(part->first[0] - all->first[0] + __builtin_ctzll(bits)) + 64 * word;
                    labels[x] = label;
                    joined[x / 64] = (joined[x / 64] & ~(UINT64_C(1) << x % 64)) | (uint64_t)(label > 0)
                                                                                       << x % 64;
                }
        }
}

wm_status wm_voxels_join(wm_arena *arena, const wm_voxel_part *parts, int count, wm_shape *joined) {
    wm_voxels *all = NULL;
    WM_COPY(arena, all, parts->shape->voxels, 1);
    size_t cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        for (const wm_voxel_part *part = parts; part < parts + count; part++) {
            all->first[axis] = WM_MIN(all->first[axis], part->shape->voxels->first[axis]);
            all->end[axis] = WM_MAX(all->end[axis], part->shape->voxels->end[axis]);
        }
        cells *= (size_t)(all->end[axis] - all->first[axis]);
    }
    WM_TRY(wm_voxels_allocate(arena, all));
    WM_TAKE(arena, all->parts, cells);
    for (int part = 0; part < count; part++)
        label_part(parts[part].shape->voxels, parts[part].is_hole ? 0 : (uint16_t)(part + 1), all);
    *joined = wm_voxel_shape(all);
    return WM_OK;
}

int wm_voxels_part_at(const wm_shape *joined, const double point[3]) {
    const wm_voxels *voxels = joined->voxels;
    return wm_voxels_part(voxels, cell_at(voxels, 0, point[0]), cell_at(voxels, 1, point[1]),
                          cell_at(voxels, 2, point[2]));
}

// A part may have lost cells to later ones, so the labels decide.
int wm_voxels_part_over(const wm_shape *joined, const wm_bounds *box) {
    const wm_voxels *voxels = joined->voxels;
    int64_t low[3], high[3];
    if (find_cells(voxels, box, low, high) != WM_COVER_ALL)
        return -1;
    const int part = wm_voxels_part(voxels, low[0], low[1], low[2]);
    const int64_t columns = voxels->end[0] - voxels->first[0], rows = voxels->end[1] - voxels->first[1];
    for (int64_t z = low[2]; z <= high[2] && part >= 0; z++)
        for (int64_t y = low[1]; y <= high[1]; y++) {
            const uint16_t *labels = voxels->parts + low[0] - voxels->first[0] +
                                     ((z - voxels->first[2]) * rows + y - voxels->first[1]) * columns;
            if (labels[0] != part + 1 ||
                memcmp(labels, labels + 1, (size_t)(high[0] - low[0]) * sizeof *labels) != 0)
                return -1;
        }
    return part;
}
