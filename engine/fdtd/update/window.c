#include "engine/fdtd/update/window.h"

#include "engine/fdtd/grid/reals.h"

#include <string.h>

// The last node has none half a cell further on.
wm_fdtd_box wm_fdtd_own_places(const wm_fdtd_subdomain *subdomain, unsigned between) {
    wm_fdtd_box box = subdomain->layout->own;
    for (int axis = 0; axis < 3; axis++)
        if (between >> axis & 1)
            box.end[axis] = WM_MIN(box.end[axis], subdomain->plan->grid.axes[axis].cells);
    return box;
}

wm_fdtd_window wm_fdtd_window_onto(const wm_fdtd_subdomain *subdomain, int array, const wm_fdtd_box *cells,
                                   const int start[3]) {
    const wm_fdtd_layout *layout = subdomain->layout;
    const int layer_axis = wm_fdtd_arrays[array].layer_axis;
    const wm_fdtd_strides *strides =
        layer_axis < 0 ? &layout->shape.cells : &layout->shape.layers[layer_axis];
    wm_fdtd_window window = {.buffer = subdomain->arrays[array],
                             .first = wm_fdtd_offset(layout, layer_axis, cells->first),
                             .row = (size_t)(strides->row * layout->lanes),
                             .plane = (size_t)(strides->plane * layout->lanes),
                             .components = 1};
    for (int axis = 0; axis < 3; axis++) {
        window.region.start[axis] = (uint64_t)start[axis];
        window.region.size[axis] = (uint64_t)(cells->end[axis] - cells->first[axis]);
    }
    return window;
}

// A transfer moves a plane of the piece with the gaps between its rows, or several if they are small. Exactly
// one of `out` and `in` is given.
static wm_status move_piece(const wm_fdtd_window *window, const wm_region *piece, char *out, const char *in) {
    enum { JOINED_BYTES = 1 << 19 };
    const size_t point_bytes = window->components * wm_type_size(wm_buffer_type(window->buffer));
    const size_t row_bytes = piece->size[0] * point_bytes,
                 points = (piece->size[1] - 1) * window->row + piece->size[0];
    const size_t fitting = JOINED_BYTES / (WM_MAX(window->plane, points) * point_bytes),
                 joined = WM_MAX(WM_MIN(fitting, piece->size[2]), 1);
    const uint64_t *start = window->region.start;
    size_t first = window->first + (piece->start[0] - start[0]) + (piece->start[1] - start[1]) * window->row +
                   (piece->start[2] - start[2]) * window->plane;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    char *stored = NULL;
    WM_TAKE(&arena, stored, ((joined - 1) * window->plane + points) * point_bytes);
    for (size_t taken = 0, done = 0; taken < piece->size[2];
         taken += joined, first += joined * window->plane) {
        const size_t planes = WM_MIN(joined, piece->size[2] - taken),
                     count = ((planes - 1) * window->plane + points) * window->components;
        WM_TRY(wm_buffer_read(window->buffer, first * window->components, count, stored));
        for (size_t plane = 0; plane < planes; plane++)
            for (size_t row = 0; row < piece->size[1]; row++, done += row_bytes) {
                char *held = stored + (plane * window->plane + row * window->row) * point_bytes;
                if (out)
                    memcpy(out + done, held, row_bytes);
                if (in)
                    memcpy(held, in + done, row_bytes);
            }
        if (in)
            WM_TRY(wm_buffer_write(window->buffer, first * window->components, count, stored));
    }
    return WM_OK;
}

wm_status wm_fdtd_window_read(void *window, const wm_region *piece, void *values) {
    const wm_fdtd_window *own = window;
    WM_TRY(move_piece(own, piece, values, NULL));
    wm_reals_unsign_zeros(wm_buffer_type(own->buffer), values,
                          piece->size[0] * piece->size[1] * piece->size[2] * own->components);
    return WM_OK;
}

static wm_status write_window(void *window, const wm_region *piece, const void *values) {
    return move_piece(window, piece, NULL, values);
}

wm_status wm_fdtd_archive_values(const wm_fdtd_archive *archive, const char *path, wm_type type, size_t count,
                                 void *values) {
    return archive->writer ? archive->writer->values(archive->writer, path, type, count, values)
                           : archive->reader->values(archive->reader, path, type, count, values);
}

wm_status wm_fdtd_archive_series(const wm_fdtd_archive *archive, const char *path, size_t count,
                                 wm_numbers *series) {
    WM_RESERVE(series, count);
    series->count = count;
    return archive->writer ? archive->writer->series(archive->writer, path, count, series->items)
                           : archive->reader->values(archive->reader, path, WM_F64, count, series->items);
}

wm_status wm_fdtd_archive_array(const wm_fdtd_archive *archive, const char *path, wm_property property,
                                const int size[3], const wm_fdtd_windows *windows) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_block *blocks = NULL;
    WM_TAKE(&arena, blocks, windows->count);
    for (size_t index = 0; index < windows->count; index++)
        blocks[index] = (wm_block){windows->items[index].region, &windows->items[index], wm_fdtd_window_read,
                                   write_window};
    const wm_array array = {
        property, {(uint64_t)size[0], (uint64_t)size[1], (uint64_t)size[2]}, blocks, windows->count};
    return archive->writer ? archive->writer->array(archive->writer, path, &array)
                           : archive->reader->array(archive->reader, path, &array);
}

wm_status wm_fdtd_archive_nodes(const wm_fdtd_archive *archive, const char *path,
                                const wm_fdtd_subdomain *subdomains, const wm_fdtd_node_array *array,
                                unsigned between) {
    const wm_fdtd_plan *plan = subdomains->plan;
    WM_SCOPED(wm_list_free) wm_fdtd_windows windows = {0};
    WM_RESERVE(&windows, (size_t)plan->context.partitions->local_count);
    for (int local = 0; local < plan->context.partitions->local_count; local++) {
        const wm_fdtd_box box = wm_fdtd_own_places(&subdomains[local], between);
        windows.items[windows.count] = wm_fdtd_window_onto(&subdomains[local], WM_EX, &box, box.first);
        windows.items[windows.count].buffer = array->buffers[local];
        windows.count += wm_fdtd_box_count(&box) > 0;
    }
    const wm_property property = {array->name, plan->grid.precision, 1, array->unit, WM_PROPERTY_STATE};
    return wm_fdtd_archive_array(archive, path, property, wm_fdtd_all_points(&plan->grid).end, &windows);
}
