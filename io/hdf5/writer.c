#include "io/hdf5/writer.h"

#include "engine/util/arena.h"
#include "io/hdf5/row_merge.h"

enum { BUCKET_ROWS = 1 << 19 };

static wm_status write_merged(void *context, int column, uint64_t first, size_t count, const void *values) {
    const wm_output_dataset *datasets = context;
    const wm_region rows = wm_region_of_rows(first, count);
    return wm_output_dataset_write(&datasets[column], &rows, values);
}

wm_status wm_output_rows(wm_output_file *file, const char *group, const char *position_path,
                         const wm_rows *rows, uint64_t *total) {
    WM_TRY(wm_rows_count(file->ranks, rows, total));
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_output_dataset *datasets;
    WM_TAKE(&arena, datasets, rows->column_count);
    wm_status status = WM_OK;
    for (int index = 0; status == WM_OK && index < rows->column_count; index++) {
        const wm_property *column = &rows->columns[index];
        const wm_hdf5_shape shape = wm_hdf5_column_shape(column, *total);
        const char *name = index == 1 && position_path ? position_path
                                                       : wm_arena_print(&arena, "%s/%s", group, column->name);
        status = name ? wm_output_dataset_create(file, name, &shape, column->unit, &datasets[index])
                      : wm_fail("out of host memory");
    }
    if (status == WM_OK)
        status = wm_rows_merge(file->ranks, rows, BUCKET_ROWS, write_merged, datasets);
    for (int index = 0; index < rows->column_count; index++)
        wm_output_dataset_close(&datasets[index]);
    return status;
}

typedef struct array_target {
    wm_output_dataset dataset;
    unsigned doubled; // a mask of axes
} array_target;

static wm_status write_piece(void *context, const wm_block *block, const wm_region *piece, void *buffer) {
    const array_target *target = context;
    WM_TRY(block->read(block->context, piece, buffer));
    for (unsigned shift = 0; shift <= target->doubled; shift++) {
        if ((shift & ~target->doubled) != 0)
            continue;
        wm_region copy = *piece;
        for (int axis = 0; axis < 3; axis++)
            copy.start[axis] += shift >> axis & 1;
        WM_TRY(wm_output_dataset_write(&target->dataset, &copy, buffer));
    }
    return WM_OK;
}

wm_status wm_output_array(wm_output_file *file, const char *name, const wm_array *array, bool thicken) {
    wm_hdf5_shape shape = wm_hdf5_array_shape(array);
    array_target target = {0};
    for (int axis = 0; thicken && axis < 3; axis++) {
        if (shape.size[axis] == 1) {
            shape.size[axis] = 2;
            target.doubled |= 1U << axis;
        }
    }
    wm_status status = wm_output_dataset_create(file, name, &shape, array->property.unit, &target.dataset);
    if (status == WM_OK)
        status = wm_array_visit_pieces(array, write_piece, &target);
    wm_output_dataset_close(&target.dataset);
    return status;
}

static wm_output_file *file_of(wm_writer *writer) {
    return ((wm_hdf5_writer *)writer)->file;
}

static wm_status write_values(wm_writer *writer, const char *path, wm_type type, size_t count,
                              const void *values) {
    return wm_output_values(file_of(writer), path, type, count, values, NULL);
}

static wm_status write_series(wm_writer *writer, const char *path, size_t count, const double *values) {
    wm_hdf5_writer *self = (wm_hdf5_writer *)writer;
    self->series_bytes += count * sizeof *values;
    if (self->journal && wm_output_is_first(self->file))
        WM_TRY(wm_journal_add(self->journal, path, count, values));
    return write_values(writer, path, WM_F64, self->journal ? 0 : count, values);
}

static wm_status write_rows(wm_writer *writer, const char *path, const wm_rows *rows) {
    uint64_t total;
    return wm_output_rows(file_of(writer), path, NULL, rows, &total);
}

static wm_status write_array(wm_writer *writer, const char *path, const wm_array *array) {
    return wm_output_array(file_of(writer), path, array, false);
}

wm_hdf5_writer wm_hdf5_writer_of(wm_output_file *file) {
    return (wm_hdf5_writer){.writer = {write_values, write_series, write_rows, write_array}, .file = file};
}
