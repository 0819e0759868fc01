#include "io/post/sample.h"

#include <math.h>
#include <string.h>

// Points are sampled a tile at a time, and each tile of particles takes one pass over the file.
enum { TILE_VALUES = 1 << 20 };

static uint64_t count_targets(const wm_targets *targets) {
    return targets->points.count > 0 ? targets->points.count / 3 : wm_volume(targets->grid.size);
}

static void place_targets(const wm_targets *targets, uint64_t first, wm_batch *tile) {
    const wm_point_grid *grid = &targets->grid;
    for (size_t row = 0; row < tile->count; row++) {
        double *position = tile->rows + row * tile->width;
        uint64_t rest = first + row;
        if (targets->points.count > 0)
            memcpy(position, targets->points.items + 3 * rest, 3 * sizeof *position);
        for (int axis = 0; targets->points.count == 0 && axis < 3; rest /= grid->size[axis++])
            position[axis] = grid->origin[axis] + grid->interval[axis] * (double)(rest % grid->size[axis]);
    }
}

static void wrap_targets(const wm_snapshot_space *space, wm_batch *tile) {
    for (int axis = 0; axis < 3; axis++) {
        const double period = space->max[axis] - space->min[axis];
        for (size_t row = 0; space->periodic[axis] && row < tile->count; row++) {
            double *place = &tile->rows[row * tile->width + axis];
            *place -= period * floor((*place - space->min[axis]) / period);
        }
    }
}

wm_status wm_sample(const wm_selection *selection, const wm_targets *targets, int degree,
                    wm_table_writer *writer) {
    const wm_snapshot_file *snapshot = &selection->snapshot;
    WM_TRY(wm_snapshot_file_require_space(snapshot));
    if (degree != 0 && degree != 1 && (degree != 3 || !snapshot->is_image))
        return wm_refuse("--degree needs 0 or 1 for particles, and 0, 1 or 3 for fields");
    wm_column columns[WM_MAX_COLUMNS + 1];
    memcpy(columns, selection->columns, sizeof selection->columns);
    columns[selection->column_count] = (wm_column){.name = "coverage", .is_single = true};
    const wm_table_layout layout = {.time = snapshot->time,
                                    .dimensions = snapshot->space.dimensions,
                                    .columns = columns,
                                    .column_count = selection->column_count + !snapshot->is_image,
                                    .row_count = count_targets(targets),
                                    .grid = targets->points.count > 0 ? NULL : &targets->grid};
    WM_TRY(wm_table_begin(writer, &layout));
    wm_batch tile = {.width = 3 + layout.column_count};
    const uint64_t total = layout.row_count, most = WM_MIN(total, TILE_VALUES / tile.width);
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_TAKE(&scratch, tile.rows, most * tile.width);
    for (uint64_t first = 0; first < total; first += most) {
        tile.count = WM_MIN(most, total - first);
        place_targets(targets, first, &tile);
        wrap_targets(&snapshot->space, &tile);
        WM_TRY((snapshot->is_image ? wm_sample_image : wm_sample_particles)(selection, degree, &tile));
        place_targets(targets, first, &tile);
        WM_TRY(wm_table_write(writer, &tile));
    }
    return WM_OK;
}
