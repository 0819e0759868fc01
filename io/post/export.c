#include "io/post/export.h"

#include "engine/util/number_text.h"

#include <string.h>

static wm_status count_rows(void *context, const wm_batch *batch) {
    *(uint64_t *)context += batch->count;
    return WM_OK;
}

wm_status wm_export_selection(const wm_selection *selection, wm_table_writer *writer) {
    const wm_snapshot_file *snapshot = &selection->snapshot;
    wm_point_grid grid;
    memcpy(grid.size, snapshot->size, sizeof grid.size);
    memcpy(grid.origin, snapshot->origin, sizeof grid.origin);
    memcpy(grid.interval, snapshot->interval, sizeof grid.interval);
    wm_table_layout layout = {.time = snapshot->time,
                              .dimensions = snapshot->space.dimensions,
                              .single_positions = snapshot->positions.is_single,
                              .columns = selection->columns,
                              .column_count = selection->column_count,
                              .row_count = selection->condition ? 0 : wm_volume(snapshot->size),
                              .grid = snapshot->is_image && !selection->condition ? &grid : NULL};
    if (selection->condition && writer->format == WM_TABLE_VTK)
        WM_TRY(wm_batches_visit(selection, 1, count_rows, &layout.row_count));
    WM_TRY(wm_table_begin(writer, &layout));
    return wm_batches_visit(selection, 1, wm_table_write, writer);
}

enum { PIECE_VALUES = 4096 };

typedef struct dump {
    hid_t dataset, space, type;
    int rank;
    hsize_t size[H5S_MAX_RANK], place[H5S_MAX_RANK];
    union {
        double reals[PIECE_VALUES];
        int64_t integers[PIECE_VALUES];
        uint64_t naturals[PIECE_VALUES];
    };
} dump;

// Whole slices along the outermost axis that lets one fit. Gives the number of values, or 0 on failure.
static size_t read_piece(dump *self) {
    hsize_t count[H5S_MAX_RANK], volume = 1;
    bool is_whole = true;
    for (int axis = self->rank; axis-- > 0; volume *= count[axis]) {
        count[axis] =
            is_whole ? WM_MIN(self->size[axis] - self->place[axis], PIECE_VALUES / WM_MAX(volume, 1)) : 1;
        is_whole = is_whole && count[axis] == self->size[axis];
    }
    WM_SCOPED(wm_hdf5_release) const hid_t memory = H5Screate_simple(1, &volume, NULL);
    const bool was_read =
        (self->rank == 0 ||
         H5Sselect_hyperslab(self->space, H5S_SELECT_SET, self->place, NULL, count, NULL) >= 0) &&
        H5Dread(self->dataset, self->type, memory, self->space, H5P_DEFAULT, self->reals) >= 0;
    return was_read ? volume : 0;
}

static void put_value(dump *self, size_t index, FILE *stream) {
    for (int axis = 0; axis < self->rank; axis++)
        fprintf(stream, "%" PRIu64 ",", (uint64_t)self->place[axis]);
    if (self->type == H5T_NATIVE_DOUBLE)
        fprintf(stream, "%s\n", wm_number_format(self->reals[index]).characters);
    else if (self->type == H5T_NATIVE_INT64)
        fprintf(stream, "%" PRId64 "\n", self->integers[index]);
    else
        fprintf(stream, "%" PRIu64 "\n", self->naturals[index]);
    for (int axis = self->rank; axis-- > 0 && ++self->place[axis] == self->size[axis];)
        self->place[axis] = 0;
}

static wm_status put_dataset(dump *self, const char *path, const char *name, FILE *stream) {
    WM_SCOPED(wm_hdf5_release) const hid_t stored = H5Dget_type(self->dataset);
    const H5T_class_t kind = H5Tget_class(stored);
    self->type = kind == H5T_FLOAT                  ? H5T_NATIVE_DOUBLE
                 : H5Tget_sign(stored) == H5T_SGN_2 ? H5T_NATIVE_INT64
                                                    : H5T_NATIVE_UINT64;
    self->rank = H5Sget_simple_extent_dims(self->space, self->size, NULL);
    const hssize_t total = H5Sget_simple_extent_npoints(self->space);
    if (self->rank < 0 || (kind != H5T_FLOAT && kind != H5T_INTEGER) ||
        (total > 0 && H5Dget_storage_size(self->dataset) == 0))
        return wm_refuse("%s has no dataset of numbers '%s'; 'wavemote info' lists them", path, name);
    for (int axis = 0; axis < self->rank; axis++)
        fprintf(stream, "index_%d,", axis);
    fputs("value\n", stream);
    for (hssize_t done = 0; done < total && !ferror(stream);) {
        const size_t count = read_piece(self);
        if (count == 0)
            return wm_refuse("%s is damaged: '%s' cannot be read", path, name);
        for (size_t index = 0; index < count; index++, done++)
            put_value(self, index, stream);
    }
    return WM_OK;
}

wm_status wm_export_dataset(const char *path, const char *name, FILE *stream) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    WM_TRY(wm_input_open(path, NULL, &file));
    WM_SCOPED(wm_hdf5_release) const hid_t dataset = H5Dopen2(file.id, name, H5P_DEFAULT);
    WM_SCOPED(wm_hdf5_release) const hid_t space = H5Dget_space(dataset);
    return put_dataset(&(dump){.dataset = dataset, .space = space}, path, name, stream);
}
