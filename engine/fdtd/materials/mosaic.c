#include "engine/fdtd/materials/mosaic.h"

#include "engine/geometry/voxels.h"

#include <math.h>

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
    return wm_voxels_join(arena, parts, end - first, &mosaic->shape);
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

// The voxels that a cell meets along an axis. The two beside the array stand for all that is beyond it.
typedef struct range {
    int64_t first, last;
    double low, high; // in voxels
} range;

typedef struct window {
    const wm_fdtd_geometry *geometry;
    const wm_voxels *voxels;
    int base, first_part;
    range along[3];
} window;

static inline int64_t voxel_at(const wm_voxels *voxels, int axis, double place) {
    const double held =
        WM_MIN(WM_MAX(place + 1e-9, (double)voxels->first[axis] - 1), (double)voxels->end[axis]);
    return (int64_t)(held + 1) - 1;
}

static inline void open_window(window *cell, const double centre[3], double scale) {
    const wm_fdtd_grid *grid = cell->geometry->grid;
    const wm_voxels *voxels = cell->voxels;
    cell->along[2] = (range){0, 0, 0, 1};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        double low = wm_fdtd_position(grid, axis, centre[axis] - scale / 2),
               high = wm_fdtd_position(grid, axis, centre[axis] + scale / 2);
        wm_fdtd_clip(&grid->axes[axis], &low, &high);
        const double per_voxel = 1 / voxels->step[axis],
                     slack = WM_FDTD_ROUNDING * grid->axes[axis].spacing * per_voxel;
        low = (low - voxels->origin[axis]) * per_voxel;
        high = (high - voxels->origin[axis]) * per_voxel;
        cell->along[axis] =
            (range){voxel_at(voxels, axis, low + slack), voxel_at(voxels, axis, high - slack), low, high};
    }
}

static inline double width_in(const range *along, int64_t voxel) {
    return (voxel == along->last ? along->high : (double)(voxel + 1)) -
           (voxel == along->first ? along->low : (double)voxel);
}

static inline int solid_of(const window *cell, int64_t x, int64_t y, int64_t z) {
    const int part = wm_voxels_part(cell->voxels, x, y, z);
    return part < 0 ? cell->base : cell->first_part + part;
}

static inline int material_of(const window *cell, int64_t x, int64_t y, int64_t z) {
    return cell->geometry->solids[solid_of(cell, x, y, z)].material;
}

// The areas between materials, as seen along each axis.
static void project_faces(const window *cell, double areas[3]) {
    const range *along = cell->along;
    for (int64_t z = along[2].first; z <= along[2].last; z++)
        for (int64_t y = along[1].first; y <= along[1].last; y++) {
            const double depth = width_in(&along[1], y), height = width_in(&along[2], z);
            for (int64_t x = along[0].first; x <= along[0].last; x++) {
                const int own = material_of(cell, x, y, z);
                const double width = width_in(&along[0], x);
                if (x > along[0].first)
                    areas[0] += (own != material_of(cell, x - 1, y, z)) * depth * height;
                if (y > along[1].first)
                    areas[1] += (own != material_of(cell, x, y - 1, z)) * width * height;
                if (z > along[2].first)
                    areas[2] += (own != material_of(cell, x, y, z - 1)) * width * depth;
            }
        }
    for (int axis = 0; axis < cell->voxels->dimensions; axis++)
        areas[axis] /= cell->voxels->step[axis];
}

void wm_fdtd_average_mosaic(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay, int direction,
                            const double centre[3], wm_fdtd_average *average) {
    const wm_fdtd_solid *mosaic = &geometry->solids[overlay->cutting[0]];
    window cell;
    cell.geometry = geometry;
    cell.voxels = mosaic->shape.voxels;
    cell.base = overlay->base;
    cell.first_part = mosaic->first_part;
    open_window(&cell, centre, 1);
    double areas[3] = {0};
    project_faces(&cell, areas);
    const double scale = wm_fdtd_face_surface(areas, direction, average);
    if (scale < 1)
        open_window(&cell, centre, scale);
    const range *along = cell.along;
    for (int64_t z = along[2].first; z <= along[2].last; z++)
        for (int64_t y = along[1].first; y <= along[1].last; y++) {
            const double area = width_in(&along[1], y) * width_in(&along[2], z);
            for (int64_t x = along[0].first; x <= along[0].last; x++)
                wm_fdtd_add_fill_of(geometry, solid_of(&cell, x, y, z), area * width_in(&along[0], x),
                                    average);
        }
}
