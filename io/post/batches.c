#include "io/post/batches.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_VARIABLES = WM_FIRST_FIELD_VARIABLE + WM_MAX_PROPERTIES * WM_MAX_STORED_COMPONENTS };

// A field's values for one slab, and the first variable that they set.
typedef struct loaded_field {
    const wm_stored_field *field;
    void *values;
    int variable;
} loaded_field;

typedef struct loaded_slab {
    loaded_field fields[WM_MAX_PROPERTIES + 1];
    int count;
} loaded_slab;

static wm_status load(wm_batch_reader *reader, const wm_selection *selection, const wm_slab *slab,
                      loaded_slab *loaded) {
    const wm_snapshot_file *snapshot = &selection->snapshot;
    const size_t points = wm_volume(slab->count);
    loaded->count = 0;
    if (!snapshot->is_image)
        loaded->fields[loaded->count++] = (loaded_field){&snapshot->positions, NULL, 0};
    int variable = WM_FIRST_FIELD_VARIABLE;
    for (int index = 0; index < snapshot->field_count; variable += snapshot->fields[index++].components)
        if (wm_property_in(selection->used, index))
            loaded->fields[loaded->count++] = (loaded_field){&snapshot->fields[index], NULL, variable};
    WM_RESERVE(&reader->stored, points * (size_t)variable);
    for (loaded_field *next = loaded->fields; next < loaded->fields + loaded->count; next++) {
        next->values = reader->stored.items + points * (size_t)next->variable;
        WM_TRY(wm_snapshot_file_read(snapshot, next->field, slab, next->values));
    }
    return WM_OK;
}

static void set_variables(const wm_snapshot_file *snapshot, const wm_slab *slab, const loaded_slab *loaded,
                          size_t point, double *variables) {
    size_t rest = point;
    for (int axis = 0; snapshot->is_image && axis < 3; rest /= slab->count[axis++]) {
        const uint64_t index = slab->start[axis] + rest % slab->count[axis] * slab->stride[axis];
        variables[axis] = snapshot->origin[axis] + snapshot->interval[axis] * (double)index;
    }
    for (const loaded_field *next = loaded->fields; next < loaded->fields + loaded->count; next++) {
        const size_t components = (size_t)next->field->components;
        for (size_t component = 0, at = point * components; component < components; component++, at++)
            variables[next->variable + component] = next->field->is_single
                                                        ? ((const float *)next->values)[at]
                                                        : ((const double *)next->values)[at];
    }
}

// A regular stride would line up with the lattice that particles start on, and leave stripes.
static double scatter(uint64_t index) {
    index *= 0x9E3779B97F4A7C15U;
    index = (index ^ index >> 32) * 0xBF58476D1CE4E5B9U;
    return (double)(int64_t)(index >> 11) * 0x1p-53;
}

static wm_status read_slab(wm_batch_reader *reader, const wm_selection *selection, const wm_slab *slab,
                           double share, bool keep_places) {
    const wm_snapshot_file *snapshot = &selection->snapshot;
    const size_t points = wm_volume(slab->count), width = 3 + selection->column_count;
    const uint64_t first =
        slab->start[0] + snapshot->size[0] * (slab->start[1] + snapshot->size[1] * slab->start[2]);
    loaded_slab loaded;
    WM_TRY(load(reader, selection, slab, &loaded));
    WM_RESERVE(&reader->rows, points * width);
    reader->batch = (wm_batch){reader->rows.items, 0, width};
    double variables[MOST_VARIABLES] = {[3] = snapshot->time};
    for (size_t point = 0; point < points; point++) {
        if (share < 1 && scatter(first + point) >= share)
            continue;
        set_variables(snapshot, slab, &loaded, point, variables);
        const bool is_taken =
            !selection->condition || wm_expression_value_of(selection->condition, variables) != 0;
        if (!is_taken && !keep_places)
            continue;
        double *row = reader->batch.rows + reader->batch.count++ * width;
        memcpy(row, variables, 3 * sizeof *row);
        for (size_t column = 0; column < selection->column_count; column++)
            row[3 + column] =
                is_taken ? wm_expression_value_of(selection->columns[column].expression, variables) : NAN;
    }
    return WM_OK;
}

wm_status wm_batch_read(wm_batch_reader *reader, const wm_selection *selection, const wm_slab *slab) {
    return read_slab(reader, selection, slab, 1, true);
}

void wm_batch_reader_free(wm_batch_reader *reader) {
    free(reader->rows.items);
    free(reader->stored.items);
    *reader = (wm_batch_reader){0};
}

wm_status wm_batches_visit(const wm_selection *selection, double share, wm_batch_visitor *visit,
                           void *context) {
    const uint64_t *size = selection->snapshot.size;
    WM_SCOPED(wm_batch_reader_free) wm_batch_reader reader = {0};
    for (uint64_t done = 0; done < wm_volume(size);) {
        // As many whole rows of one plane as fit, or else a part of one row.
        wm_slab slab = {
            {done % size[0], done / size[0] % size[1], done / size[0] / size[1]}, {1, 1, 1}, {1, 1, 1}};
        slab.count[0] = WM_MIN(size[0] - slab.start[0], WM_BATCH_POINTS);
        if (slab.count[0] == size[0])
            slab.count[1] = WM_MIN(size[1] - slab.start[1], WM_BATCH_POINTS / size[0]);
        done += wm_volume(slab.count);
        WM_TRY(read_slab(&reader, selection, &slab, share, false));
        WM_TRY(visit(context, &reader.batch));
    }
    return WM_OK;
}
