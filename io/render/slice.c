#include "io/render/values.h"

#include <math.h>
#include <string.h>

// Adds one plane of the image, a few rows at a time.
static wm_status add_plane(const wm_selection *selection, const wm_viewport *viewport, wm_slab slab,
                           double weight, wm_batch_reader *reader, wm_slice *slice) {
    const uint64_t rows = WM_MAX(WM_BATCH_POINTS / slice->size[0], 1);
    for (uint64_t done = 0; weight > 0 && done < slice->size[1]; done += rows) {
        const uint64_t count = slab.count[viewport->up] = WM_MIN(rows, slice->size[1] - done);
        WM_TRY(wm_batch_read(reader, selection, &slab));
        for (size_t point = 0; point < reader->batch.count; point++) {
            const size_t place =
                viewport->across < viewport->up ? point : point % count * slice->size[0] + point / count;
            slice->values.items[done * slice->size[0] + place] +=
                weight * reader->batch.rows[point * reader->batch.width + 3];
        }
        slab.start[viewport->up] += rows * slab.stride[viewport->up];
    }
    return WM_OK;
}

static double place_on(const wm_snapshot_file *snapshot, int axis, double position) {
    return fmin(fmax((position - snapshot->origin[axis]) / snapshot->interval[axis], 0),
                (double)(snapshot->size[axis] - 1));
}

wm_status wm_slice_read(const wm_selection *selection, const wm_viewport *viewport, wm_slice *slice) {
    const wm_snapshot_file *snapshot = &selection->snapshot;
    const int axes[2] = {viewport->across, viewport->up};
    const int pixels[2] = {viewport->area.right - viewport->area.left,
                           viewport->area.bottom - viewport->area.top};
    wm_slab slab = {.count = {1, 1, 1}, .stride = {1, 1, 1}};
    for (int side = 0; side < 2; side++) {
        const int axis = axes[side];
        slab.start[axis] = (uint64_t)place_on(snapshot, axis, viewport->min[axis]);
        const uint64_t span =
            (uint64_t)ceil(place_on(snapshot, axis, viewport->max[axis])) - slab.start[axis];
        slab.stride[axis] = WM_MAX(wm_divide_up(span, (size_t)pixels[side] * 3 / 2), 1);
        slice->size[side] = slab.count[axis] = span / slab.stride[axis] + 1;
        slice->origin[side] = snapshot->origin[axis] + snapshot->interval[axis] * (double)slab.start[axis];
        slice->interval[side] = snapshot->interval[axis] * (double)slab.stride[axis];
    }
    const size_t count = slice->size[0] * slice->size[1];
    WM_RESERVE(&slice->values, count);
    slice->values.count = count;
    memset(slice->values.items, 0, count * sizeof(double));
    const double place = place_on(snapshot, viewport->normal, viewport->centre[viewport->normal]),
                 beyond = place - floor(place);
    WM_SCOPED(wm_batch_reader_free) wm_batch_reader reader = {0};
    for (int side = 0; side < 2; side++) {
        slab.start[viewport->normal] = (uint64_t)place + side;
        WM_TRY(add_plane(selection, viewport, slab, side ? beyond : 1 - beyond, &reader, slice));
    }
    return WM_OK;
}

// Where a position lies between two of the slice's points. Gives false beyond them.
static bool locate(const wm_slice *slice, int side, double position, size_t nodes[2], double *share) {
    const double place = (position - slice->origin[side]) / slice->interval[side];
    const int last = (int)slice->size[side] - 1, below = wm_clamp(place, 0, last);
    nodes[0] = (size_t)below;
    nodes[1] = (size_t)WM_MIN(below + 1, last);
    *share = WM_MAX(place - below, 0);
    return place > -1.01 && place < last + 1.01;
}

void wm_draw_slice(const wm_slice *slice, const wm_viewport *viewport, const wm_colour_scale *scale,
                   wm_canvas *canvas) {
    const double pixel_width = 1 / viewport->right[viewport->across];
    for (int y = viewport->area.top; y < viewport->area.bottom; y++) {
        double start[3], up, across;
        size_t rows[2], columns[2];
        wm_viewport_unproject(viewport, (wm_spot){0.5, y + 0.5}, start);
        if (!locate(slice, 1, start[viewport->up], rows, &up))
            continue;
        const double *low = slice->values.items + rows[0] * slice->size[0],
                     *high = slice->values.items + rows[1] * slice->size[0];
        for (int x = viewport->area.left; x < viewport->area.right; x++)
            if (locate(slice, 0, start[viewport->across] + x * pixel_width, columns, &across))
                *wm_canvas_pixel(canvas, x, y) = wm_colour_of_value(
                    scale, (1 - across) * ((1 - up) * low[columns[0]] + up * high[columns[0]]) +
                               across * ((1 - up) * low[columns[1]] + up * high[columns[1]]));
    }
}
