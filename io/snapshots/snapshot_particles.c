#include "io/snapshots/snapshot_particles.h"

#include "engine/case/sph.h"
#include "io/snapshots/snapshot_file.h"

static wm_status read_field(const wm_snapshot_file *snapshot, const wm_stored_field *stored, wm_arena *arena,
                            wm_particle_column *column) {
    const wm_slab all = {.count = {snapshot->size[0], 1, 1}, .stride = {1, 1, 1}};
    const size_t count = snapshot->size[0] * stored->components;
    wm_stored_field field = *stored;
    double *values = NULL;
    field.is_single = false;
    WM_TAKE(arena, values, count);
    WM_TRY(wm_snapshot_file_read(snapshot, &field, &all, values));
    *column = (wm_particle_column){wm_arena_print(arena, "%s", field.name), field.components, values};
    WM_TRY_MEMORY(column->name);
    for (size_t index = 0; index < count; index++)
        if (!isfinite(values[index]))
            return wm_refuse("'%s' is not finite for particle %zu", field.name, index / field.components + 1);
    return WM_OK;
}

static wm_status read_snapshot(const wm_case *description, const wm_snapshot_file *snapshot, wm_arena *arena,
                               wm_particle_table *table) {
    const double spacing = snapshot->space.spacing;
    if (snapshot->is_image || snapshot->size[0] == 0)
        return wm_refuse("the snapshot holds no particles");
    if (spacing > 0 && snapshot->space.dimensions != description->dimensions)
        return wm_refuse("the snapshot is %d-D, and the case %d-D", snapshot->space.dimensions,
                         description->dimensions);
    if (spacing > 0 && fabs(spacing / description->sph->spacing.value - 1) > 1e-6)
        return wm_refuse("the snapshot's particles have a spacing of %g m; set 'sph.spacing' to that",
                         spacing);
    wm_particle_column *columns = NULL, positions = {0};
    WM_TAKE(arena, columns, snapshot->field_count);
    WM_TRY(read_field(snapshot, &snapshot->positions, arena, &positions));
    for (int index = 0; index < snapshot->field_count; index++)
        WM_TRY(read_field(snapshot, &snapshot->fields[index], arena, &columns[index]));
    table->count = snapshot->size[0];
    table->positions = (const double(*)[3])positions.values;
    table->columns = columns;
    table->column_count = (size_t)snapshot->field_count;
    return WM_OK;
}

wm_status wm_snapshot_particles_read(const wm_input_file *file, const wm_case *description, wm_arena *arena,
                                     wm_particle_table *table) {
    WM_SCOPED(wm_snapshot_file_close) wm_snapshot_file snapshot = {0};
    WM_TRY(wm_snapshot_file_open_bytes(file->name, file->bytes, file->size, &snapshot));
    *table = (wm_particle_table){.file = file->name};
    return wm_error_place(read_snapshot(description, &snapshot, arena, table),
                          (wm_location){.file = file->name});
}
