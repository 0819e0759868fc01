#include "io/case/read_particles.h"

#include "engine/base/case_sph.h"
#include "io/case/read_shape.h"
#include "io/formats/particle_csv.h"
#include "io/post/snapshot_file.h"

#include <string.h>

static const char hdf5_signature[] = "\211HDF\r\n\032\n";

static wm_status read_field(const wm_snapshot_file *snapshot, const wm_stored_field *stored, wm_arena *arena,
                            wm_particle_column *column) {
    const wm_slab all = {.count = {snapshot->size[0], 1, 1}, .stride = {1, 1, 1}};
    const size_t count = snapshot->size[0] * stored->components;
    wm_stored_field field = *stored;
    double *values = NULL;
    field.is_single = false;
    WM_TAKE(arena, values, count);
    WM_TRY(wm_snapshot_file_read(snapshot, &field, &all, values));
    *column = (wm_particle_column){wm_arena_print(arena, "%s", field.name), field.components, values, NULL};
    WM_TRY_MEMORY(column->name);
    for (size_t index = 0; index < count; index++)
        if (!isfinite(values[index]))
            return wm_refuse("'%s' is not finite for particle %zu", field.name, index / field.components + 1);
    return WM_OK;
}

// A particle's mass follows from the spacing, so that must be the same.
static wm_status read_snapshot(const wm_case *description, const wm_snapshot_file *snapshot, wm_arena *arena,
                               wm_particle_table *table) {
    const double spacing = snapshot->space.spacing;
    if (snapshot->is_image || snapshot->size[0] == 0)
        return wm_refuse("the snapshot holds no particles");
    if (spacing > 0 && snapshot->space.dimensions != description->dimensions)
        return wm_refuse("the snapshot is %d-D, and the case %d-D", snapshot->space.dimensions, description->dimensions);
    if (spacing > 0 && fabs(spacing / description->sph->spacing.value - 1) > 1e-6)
        return wm_refuse("the snapshot's particles have a spacing of %g m; set 'sph.spacing' to that", spacing);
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

static wm_status read_table(wm_reader *reader, const wm_input_file *file, wm_particle_table *table, const int **lines) {
    if (strncmp(file->bytes, hdf5_signature, strlen(hdf5_signature)) != 0)
        return wm_particle_csv_parse(file, reader->description->dimensions, reader->arena, table, lines);
    wm_snapshot_file snapshot;
    wm_status status = wm_snapshot_file_open_bytes(file->name, file->bytes, file->size, &snapshot);
    table->file = file->name;
    if (status == WM_OK)
        status = wm_error_place(read_snapshot(reader->description, &snapshot, reader->arena, table),
                                (wm_location){.file = file->name});
    wm_snapshot_file_close(&snapshot);
    return status;
}

static wm_status check_row(const wm_case *description, const wm_particle_table *table, size_t row, wm_location where) {
    const double *position = table->positions[row], slack = description->sph->spacing.value;
    if (description->dimensions == 2 && (position[2] != 0 || (table->velocities && table->velocities[row][2] != 0)))
        return wm_refuse_at(where, "particle %zu leaves the plane z = 0 of this 2-D case", row + 1);
    for (int axis = 0; axis < description->dimensions; axis++)
        if (position[axis] < description->domain_min[axis] - slack || position[axis] > description->domain_max[axis] + slack)
            return wm_refuse_at(where, "particle %zu is at %c = %g m, outside the domain; a number without a unit is in metres",
                                row + 1, "xyz"[axis], position[axis]);
    if (table->densities && table->densities[row] <= 0)
        return wm_refuse_at(where, "particle %zu has a density of %g kg/m^3", row + 1, table->densities[row]);
    return WM_OK;
}

static wm_status note_table(wm_reader *reader, const wm_node *fluid, const wm_input_file *file, const wm_particle_table *table) {
    wm_bounds bounds = WM_NO_BOUNDS;
    wm_shape extent = wm_unbounded_shape(reader);
    for (size_t row = 0; row < table->count; row++)
        wm_bounds_include(&bounds, table->positions[row]);
    wm_shape_set_bounds(&extent, bounds);
    wm_text facts = {0};
    wm_text_print(&facts, "%zu particles", table->count);
    for (size_t index = 0; index < table->column_count; index++)
        wm_text_print(&facts, "%s%s", index ? ", " : ", with ", table->columns[index].name);
    const wm_status status = wm_note_shape(reader, fluid, file, &extent, wm_text_string(&facts));
    wm_text_free(&facts);
    return status;
}

wm_status wm_read_particles(wm_reader *reader, const wm_node *fluid, const wm_node *node, const wm_particle_table **particles) {
    wm_input_file file = {0};
    wm_particle_table *table = NULL;
    const int *lines = NULL;
    const double *velocities = NULL;
    WM_TRY(wm_read_named_file(reader, node, WM_MAX_GEOMETRY_BYTES, &file));
    WM_TAKE(reader->arena, table, 1);
    WM_TRY(read_table(reader, &file, table, &lines));
    WM_TRY(wm_particle_table_find(table, "velocity", 3, &velocities));
    table->velocities = (const double(*)[3])velocities;
    WM_TRY(wm_particle_table_find(table, "density", 1, &table->densities));
    WM_TRY(wm_particle_table_find(table, "pressure", 1, &table->pressures));
    for (size_t row = 0; row < table->count; row++)
        WM_TRY(check_row(reader->description, table, row, (wm_location){file.name, lines ? lines[row] : 0, 0}));
    *particles = table;
    return note_table(reader, fluid, &file, table);
}
