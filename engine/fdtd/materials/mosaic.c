#include "engine/fdtd/materials/mosaic.h"

#include "engine/geometry/voxels.h"

#include <math.h>
#include <string.h>

enum { MOST_ACROSS = 16 };
// The offset of a voxel beside the array, which no others make up for.
static const int64_t beside = INT64_MIN / 4;

// The voxels that a cell meets along an axis. The two beside the array stand for all that is beyond it.
typedef struct range {
    int first, count;
    double low, high; // in voxels
} range;

typedef struct cell_span {
    range whole;
    double centre, below, above; // in voxels, before the cell is clipped
    // Of the first and the last voxel, if there are no more: their widths, and their places in the array.
    double widths[2];
    int64_t offsets[2];
} cell_span;

typedef struct wm_fdtd_mosaic {
    struct mosaic_axis {
        const cell_span *cells; // by twice the coordinate of their centres
        double min, max, depth; // of the domain and its surface, in voxels
        double slack, before, after, per_voxel;
    } axes[3];
} wm_fdtd_mosaic;

static inline int voxel_at(const struct mosaic_axis *axis, double place) {
    return (int)(WM_MIN(WM_MAX(place + 1e-9, axis->before), axis->after) + 1) - 1;
}

// A scaled cell's ends are clipped as by wm_fdtd_clip.
static inline double low_end(const struct mosaic_axis *axis, const cell_span *cell, double scale) {
    return WM_MIN(WM_MAX(cell->centre - scale * cell->below, axis->min), axis->max - axis->depth);
}

static inline double high_end(const struct mosaic_axis *axis, const cell_span *cell, double scale) {
    return WM_MAX(WM_MIN(cell->centre + scale * cell->above, axis->max), axis->min + axis->depth);
}

// For a cell that meets at most two voxels. A sliver goes to the other.
static inline void measure_pair(const struct mosaic_axis *axis, const cell_span *cell, double scale,
                                double widths[2]) {
    const double low = low_end(axis, cell, scale), high = high_end(axis, cell, scale),
                 border = cell->whole.first + 1;
    const double divide = cell->whole.count == 1 || high - axis->slack + 1e-9 < border ? high
                          : low + axis->slack + 1e-9 >= border                         ? low
                                                                                       : border;
    widths[0] = divide - low;
    widths[1] = high - divide;
}

static inline range range_of(const struct mosaic_axis *axis, const cell_span *cell, double scale) {
    const double low = low_end(axis, cell, scale), high = high_end(axis, cell, scale);
    const int first = voxel_at(axis, low + axis->slack);
    return (range){first, voxel_at(axis, high - axis->slack) + 1 - first, low, high};
}

static wm_status plan_axis(const wm_fdtd_grid *grid, const wm_voxels *voxels, int direction, wm_arena *arena,
                           struct mosaic_axis *axis) {
    const wm_fdtd_axis *own = &grid->axes[direction];
    const double origin = voxels->origin[direction], step = voxels->step[direction];
    const int count = 2 * own->points + 2;
    cell_span *cells = NULL;
    WM_TAKE(arena, cells, count);
    *axis = (struct mosaic_axis){cells,
                                 (own->min - origin) / step,
                                 (own->max - origin) / step,
                                 WM_FDTD_SURFACE_DEPTH * own->spacing / step,
                                 WM_FDTD_ROUNDING * own->spacing / step,
                                 (double)voxels->first[direction] - 1,
                                 (double)voxels->end[direction],
                                 1 / step};
    int64_t stride = 1;
    for (int lower = 0; lower < direction; lower++)
        stride *= voxels->end[lower] - voxels->first[lower];
    for (int half = 0; half < count; half++) {
        const double centre = wm_fdtd_position(grid, direction, half / 2.0);
        cells[half] = (cell_span){.centre = (centre - origin) / step,
                                  (centre - wm_fdtd_position(grid, direction, (half - 1) / 2.0)) / step,
                                  (wm_fdtd_position(grid, direction, (half + 1) / 2.0) - centre) / step};
        const range whole = cells[half].whole = range_of(axis, &cells[half], 1);
        measure_pair(axis, &cells[half], 1, cells[half].widths);
        for (int end = 0; end < 2; end++) {
            const int64_t voxel = whole.first + end * (whole.count - 1);
            cells[half].offsets[end] = voxel >= voxels->first[direction] && voxel < voxels->end[direction]
                                           ? (voxel - voxels->first[direction]) * stride
                                           : beside;
        }
    }
    return WM_OK;
}

static bool may_join(const wm_fdtd_geometry *geometry, int solid) {
    const wm_optics *optics = wm_fdtd_optics_of(geometry, solid);
    return !optics->perfect_conductor && !optics->nonlinear;
}

// It lies over those that stay solids of their own, and has holes where they are.
static wm_status join_run(wm_fdtd_geometry *geometry, int first, int end, wm_arena *arena) {
    wm_fdtd_overlay *all = &geometry->everywhere;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_voxel_part *parts = NULL;
    WM_TAKE(&scratch, parts, end - first);
    int joined = -1;
    for (int solid = first; solid < end; solid++) {
        parts[solid - first] = (wm_voxel_part){&geometry->solids[solid].shape, !may_join(geometry, solid)};
        if (may_join(geometry, solid))
            joined = solid;
        else
            all->cutting[all->count++] = solid;
    }
    if (joined < 0)
        return WM_OK;
    wm_fdtd_solid *mosaic = &geometry->solids[geometry->solid_count];
    *mosaic = (wm_fdtd_solid){
        .material = geometry->solids[joined].material, .first_part = first, .part_count = end - first};
    all->cutting[all->count++] = geometry->solid_count++;
    WM_TRY(wm_voxels_join(arena, parts, end - first, &mosaic->shape));
    WM_TAKE(arena, mosaic->cells, 1);
    for (int axis = 0; axis < wm_fdtd_axis_count(geometry->grid->dimensions); axis++)
        WM_TRY(plan_axis(geometry->grid, mosaic->shape.voxels, axis, arena, &mosaic->cells->axes[axis]));
    return WM_OK;
}

wm_status wm_fdtd_join_mosaics(wm_fdtd_geometry *geometry, wm_arena *arena) {
    const int count = geometry->solid_count;
    geometry->everywhere.count = 0;
    for (int first = 1, end = 1; first < count; first = end) {
        while (end < count && end - first < WM_MOST_VOXEL_PARTS &&
               wm_voxels_can_join(&geometry->solids[first].shape, &geometry->solids[end].shape))
            end++;
        if (end > first)
            WM_TRY(join_run(geometry, first, end, arena));
        else
            geometry->everywhere.cutting[geometry->everywhere.count++] = end++;
    }
    return WM_OK;
}

// The voxels in a cell, with x fastest.
typedef struct window {
    range along[3];
    double widths[3][MOST_ACROSS];
    int solids[MOST_ACROSS * MOST_ACROSS * MOST_ACROSS], materials[MOST_ACROSS * MOST_ACROSS * MOST_ACROSS];
} window;

// Of a part of the window. The others have the width 0.
static inline void measure_widths(window *cell, int axis, range part) {
    const range *whole = &cell->along[axis];
    for (int step = 0; step < whole->count; step++) {
        const int voxel = whole->first + step, last = part.first + part.count - 1;
        cell->widths[axis][step] =
            (voxel >= part.first && voxel <= last) *
            ((voxel == last ? part.high : voxel + 1) - (voxel == part.first ? part.low : voxel));
    }
}

// Also gives the areas between materials, as seen along each axis.
static void look_up(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, window *cell,
                    double areas[3]) {
    const wm_fdtd_solid *mosaic = &geometry->solids[overlay->cutting[0]];
    const range *along = cell->along;
    const int row = along[0].count, plane = row * along[1].count;
    double sums[3] = {0};
    for (int z = 0, place = 0; z < along[2].count; z++)
        for (int y = 0; y < along[1].count; y++) {
            const double depth = cell->widths[1][y], height = cell->widths[2][z];
            const int before = y > 0 ? row : 0, below = z > 0 ? plane : 0;
            for (int x = 0; x < row; x++, place++) {
                const int part = wm_voxels_part(mosaic->shape.voxels, along[0].first + x, along[1].first + y,
                                                along[2].first + z),
                          solid = cell->solids[place] = part < 0 ? overlay->base : mosaic->first_part + part,
                          own = cell->materials[place] = geometry->solids[solid].material;
                sums[0] += (own != cell->materials[place - (x > 0)]) * (depth * height);
                sums[1] += (own != cell->materials[place - before]) * (cell->widths[0][x] * height);
                sums[2] += (own != cell->materials[place - below]) * (cell->widths[0][x] * depth);
            }
        }
    for (int axis = 0; axis < 3; axis++)
        areas[axis] = sums[axis] * mosaic->cells->axes[axis].per_voxel;
}

// The same sums where a cell meets at most two voxels along each axis, as it does if they are the coarser.
// Loops of fixed length spare the processor most of its wrong guesses.
static void average_corners(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int direction,
                            const cell_span *const spans[3], wm_fdtd_average *average) {
    const wm_fdtd_solid *mosaic = &geometry->solids[overlay->cutting[0]];
    const struct mosaic_axis *axes = mosaic->cells->axes;
    const uint16_t *parts = mosaic->shape.voxels->parts;
    double widths[3][2], areas[3] = {0};
    int solids[8], materials[8];
    for (int axis = 0; axis < 3; axis++)
        memcpy(widths[axis], spans[axis]->widths, sizeof widths[axis]);
#pragma GCC unroll 8
    for (int corner = 0; corner < 8; corner++) {
        const int i = corner & 1, j = corner >> 1 & 1, k = corner >> 2;
        const int64_t offset = spans[0]->offsets[i] + spans[1]->offsets[j] + spans[2]->offsets[k];
        const int part = offset < 0 ? 0 : parts[offset];
        solids[corner] = part == 0 ? overlay->base : mosaic->first_part + part - 1;
        const int own = materials[corner] = geometry->solids[solids[corner]].material;
        if (i)
            areas[0] += (own != materials[corner - 1]) * (widths[1][j] * widths[2][k]);
        if (j)
            areas[1] += (own != materials[corner - 2]) * (widths[0][i] * widths[2][k]);
        if (k)
            areas[2] += (own != materials[corner - 4]) * (widths[0][i] * widths[1][j]);
    }
    for (int axis = 0; axis < 3; axis++)
        areas[axis] *= axes[axis].per_voxel;
    const double scale = wm_fdtd_face_surface(areas, direction, average);
    for (int axis = 0; axis < 3 && scale < 1; axis++)
        measure_pair(&axes[axis], spans[axis], scale, widths[axis]);
    unsigned filled = 0xFF;
    for (int axis = 0; axis < 3; axis++) {
        const unsigned low_corners = (const unsigned[]){0x55, 0x33, 0x0F}[axis];
        filled &= (widths[axis][0] > 0) * low_corners | (widths[axis][1] > 0) * ~low_corners;
    }
    for (; filled; filled &= filled - 1) {
        const int corner = __builtin_ctz(filled);
        wm_fdtd_add_fill_of(geometry, solids[corner],
                            widths[1][corner >> 1 & 1] * widths[2][corner >> 2] * widths[0][corner & 1],
                            average);
    }
}

void wm_fdtd_average_mosaic(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int direction,
                            const double centre[3], wm_fdtd_average *average) {
    const struct mosaic_axis *axes = geometry->solids[overlay->cutting[0]].cells->axes;
    const int dimensions = wm_fdtd_axis_count(geometry->grid->dimensions);
    const cell_span *spans[3];
    bool is_small = dimensions == 3;
    for (int axis = 0; axis < dimensions; axis++) {
        spans[axis] = &axes[axis].cells[WM_MIN(WM_MAX((int)(2 * centre[axis]), 0),
                                               2 * geometry->grid->axes[axis].points + 1)];
        is_small &= spans[axis]->whole.count == 1 || spans[axis]->whole.count == 2;
    }
    if (is_small) {
        average_corners(geometry, overlay, direction, spans, average);
        return;
    }
    window cell;
    cell.along[2] = (range){0, 1, 0, 1};
    cell.widths[2][0] = 1;
    for (int axis = 0; axis < dimensions; axis++) {
        cell.along[axis] = spans[axis]->whole;
        if (cell.along[axis].count > MOST_ACROSS)
            return;
        measure_widths(&cell, axis, cell.along[axis]);
    }
    double areas[3];
    look_up(geometry, overlay, &cell, areas);
    const double scale = wm_fdtd_face_surface(areas, direction, average);
    for (int axis = 0; axis < dimensions && scale < 1; axis++)
        measure_widths(&cell, axis, range_of(&axes[axis], spans[axis], scale));
    for (int z = 0, place = 0; z < cell.along[2].count; z++)
        for (int y = 0; y < cell.along[1].count; y++, place += cell.along[0].count) {
            const double area = cell.widths[1][y] * cell.widths[2][z];
            for (int x = 0; area > 0 && x < cell.along[0].count; x++)
                if (cell.widths[0][x] > 0)
                    wm_fdtd_add_fill_of(geometry, cell.solids[place + x], area * cell.widths[0][x], average);
        }
}
