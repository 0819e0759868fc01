#include "io/case/read_particles.h"

#include "engine/base/case_sph.h"
#include "io/case/read_shape.h"
#include "io/formats/particle_csv.h"
#include "io/post/snapshot_particles.h"

#include <string.h>

static const char hdf5_signature[] = "\211HDF\r\n\032\n";

static wm_status check_row(const wm_case *description, const wm_particle_table *table, size_t row,
                           wm_location where) {
    const double *position = table->positions[row], slack = description->sph->spacing.value;
    if (description->dimensions == 2 &&
        (position[2] != 0 || (table->velocities && table->velocities[row][2] != 0)))
        return wm_refuse_at(where, "particle %zu leaves the plane z = 0 of this 2-D case", row + 1);
    // A snapshot, which has no lines, may hold particles in an inlet or an outlet.
    for (int axis = 0; where.line > 0 && axis < description->dimensions; axis++)
        if (position[axis] < description->domain_min[axis] - slack ||
            position[axis] > description->domain_max[axis] + slack)
            return wm_refuse_at(
                where,
                "particle %zu is at %c = %g m, outside the domain; a number without a unit is in metres",
                row + 1, "xyz"[axis], position[axis]);
    if (table->densities && table->densities[row] <= 0)
        return wm_refuse_at(where, "particle %zu has a density of %g kg/m^3", row + 1, table->densities[row]);
    return WM_OK;
}

static wm_status note_table(wm_reader *reader, const wm_node *fluid, const wm_input_file *file,
                            const wm_particle_table *table) {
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

wm_status wm_read_particles(wm_reader *reader, const wm_node *fluid, const wm_node *node,
                            const wm_particle_table **particles) {
    wm_input_file file = {0};
    wm_particle_table *table = NULL;
    const int *lines = NULL;
    const double *velocities = NULL;
    WM_TRY(wm_read_named_file(reader, node, WM_MAX_GEOMETRY_BYTES, &file));
    WM_TAKE(reader->arena, table, 1);
    WM_TRY(strncmp(file.bytes, hdf5_signature, strlen(hdf5_signature)) == 0
               ? wm_snapshot_particles_read(&file, reader->description, reader->arena, table)
               : wm_particle_csv_parse(&file, reader->description->dimensions, reader->arena, table, &lines));
    WM_TRY(wm_particle_table_find(table, "velocity", 3, &velocities));
    table->velocities = (const double(*)[3])velocities;
    WM_TRY(wm_particle_table_find(table, "density", 1, &table->densities));
    WM_TRY(wm_particle_table_find(table, "pressure", 1, &table->pressures));
    for (size_t row = 0; row < table->count; row++)
        WM_TRY(
            check_row(reader->description, table, row, (wm_location){file.name, lines ? lines[row] : 0, 0}));
    *particles = table;
    return note_table(reader, fluid, &file, table);
}
