#include "io/case/sph/particles.h"

#include "engine/case/calcs.h"
#include "engine/case/sph.h"
#include "engine/util/log.h"
#include "engine/util/words.h"
#include "io/case/geometry/shape.h"
#include "io/csv/particle_csv.h"
#include "io/snapshots/snapshot_particles.h"

#include <string.h>

enum { MOST_IGNORED = 200 };

static const char hdf5_signature[] = "\211HDF\r\n\032\n";

static const wm_key table_keys[] = {{"file", "a CSV file or a snapshot", WM_REQUIRED},
                                    {"ignore", "the names of columns to leave out", WM_OPTIONAL},
                                    {0}};

wm_status wm_read_particle_file(wm_reader *reader, const wm_node *node, wm_input_file *file) {
    WM_TRY(node->kind == WM_NODE_TEXT ? WM_OK : wm_read_keys(node, table_keys, NULL));
    return wm_read_named_file(reader, node->kind == WM_NODE_TEXT ? node : wm_node_find(node, "file"),
                              WM_MAX_GEOMETRY_BYTES, file);
}

static wm_status list_ignored(wm_reader *reader, const wm_node *node, wm_particle_request *request) {
    const char **names = NULL;
    request->ignored_count = !node ? 0 : node->kind == WM_NODE_LIST ? node->count : 1;
    WM_TAKE(reader->arena, names, request->ignored_count);
    request->ignored = names;
    if (request->ignored_count > MOST_IGNORED)
        return wm_refuse_at(node->where, "'ignore' has more than %d names", MOST_IGNORED);
    for (size_t index = 0; index < request->ignored_count; index++) {
        const wm_node *item = node->kind == WM_NODE_LIST ? &node->children[index] : node;
        if (!item->text[0])
            return wm_refuse_at(item->where, "'ignore' must be a list of names");
        WM_TRY(wm_read_text(item, &names[index]));
    }
    return WM_OK;
}

static wm_status list_wanted(wm_reader *reader, wm_particle_request *request) {
    const wm_sph_case *sph = reader->description->sph;
    const size_t declared = sph->user ? sph->user->property_count : 0;
    wm_particle_quantity *wanted = NULL;
    WM_TAKE(reader->arena, wanted, declared + 3);
    request->wanted = wanted;
    wanted[request->wanted_count++] = (wm_particle_quantity){"rest_density", 1, WM_DENSITY};
    if (request->is_version_1)
        return WM_OK;
    if (sph->heat)
        wanted[request->wanted_count++] = (wm_particle_quantity){"temperature", 1, {.kelvin = 1}};
    for (size_t index = 0; index < declared; index++) {
        const wm_property_case *property = &sph->user->properties[index];
        wanted[request->wanted_count++] =
            (wm_particle_quantity){property->name, property->is_vector ? 3 : 1, property->dimension};
    }
    if (!wm_calcs_declare(sph->user, "mass"))
        wanted[request->wanted_count++] = (wm_particle_quantity){"mass", 1, {.kilogram = 1}};
    return WM_OK;
}

// Keeps the fields of a snapshot that a table would give.
static wm_status choose_fields(wm_arena *arena, const wm_particle_request *request,
                               wm_particle_table *table) {
    static const char *const basics[] = {"velocity", "density", "pressure"};
    wm_particle_column *kept = NULL;
    size_t count = 0;
    WM_TAKE(arena, kept, table->column_count);
    for (const wm_particle_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        bool is_wanted = wm_word_is_among(column->name, basics, WM_COUNT(basics));
        for (size_t index = 0; index < request->wanted_count; index++)
            is_wanted |= wm_same_word(column->name, request->wanted[index].name);
        if (is_wanted && !wm_word_is_among(column->name, request->ignored, request->ignored_count))
            kept[count++] = *column;
    }
    table->columns = kept;
    table->column_count = count;
    const double *values = NULL;
    for (size_t index = 0; index < request->wanted_count; index++)
        WM_TRY(wm_particle_table_find(table, request->wanted[index].name, request->wanted[index].components,
                                      &values));
    return WM_OK;
}

// Every particle gets the mass of a lattice site, so those of the file can only confirm the spacing.
static wm_status check_masses(const wm_case *description, const wm_sph_fluid *fluid, const int *lines) {
    const wm_particle_table *table = fluid->particles;
    const double *masses = NULL, density = fluid->material->density.value;
    WM_TRY(wm_calcs_declare(description->sph->user, "mass")
               ? WM_OK
               : wm_particle_table_find(table, "mass", 1, &masses));
    if (!masses || !lines)
        return WM_OK;
    for (size_t row = 0; row < table->count; row++)
        if (!(fabs(masses[row] / masses[0] - 1) < 0.01))
            return wm_refuse_at(((wm_location){table->file, lines[row], 0}),
                                "this particle's 'mass' is %g kg, but those of a fluid must have one mass "
                                "above 0; 'particles: {file, ignore: [mass]}' leaves the column out",
                                masses[row]);
    const double spacing = pow(masses[0] / density, 1.0 / description->dimensions);
    if (!(fabs(spacing / description->sph->spacing.value - 1) < 0.02))
        wm_warn((wm_location){table->file, lines[0], 0},
                "a 'mass' of %g kg is that of particles %.4g m apart, but they get the mass of the case's "
                "spacing, %g m",
                masses[0], spacing, description->sph->spacing.value);
    return WM_OK;
}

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
    for (size_t row = 0; row < table->count; row++)
        wm_bounds_include(&bounds, table->positions[row]);
    const wm_shape extent = wm_box_shape(reader->description->dimensions, bounds);
    wm_text facts = {0};
    wm_text_print(&facts, "%zu particles", table->count);
    for (size_t index = 0; index < table->column_count; index++)
        wm_text_print(&facts, "%s%s", index ? ", " : ", with ", table->columns[index].name);
    return wm_note_shape(reader, fluid, file, wm_shape_bounds(&extent), wm_text_keep(reader->arena, &facts));
}

static wm_status read_table(wm_reader *reader, const wm_node *node, const wm_input_file *file,
                            wm_particle_table *table, const int **lines) {
    wm_particle_request request = {.dimensions = reader->description->dimensions,
                                   .is_version_1 = reader->description->is_version_1};
    WM_TRY(list_ignored(reader, wm_node_find(node, "ignore"), &request));
    WM_TRY(list_wanted(reader, &request));
    if (strncmp(file->bytes, hdf5_signature, strlen(hdf5_signature)) != 0)
        return wm_particle_csv_parse(file, &request, reader->arena, table, lines);
    WM_TRY(wm_snapshot_particles_read(file, reader->description, reader->arena, table));
    return choose_fields(reader->arena, &request, table);
}

wm_status wm_read_particles(wm_reader *reader, const wm_node *entry, const wm_node *node,
                            wm_sph_fluid *fluid) {
    wm_input_file file = {0};
    wm_particle_table *table = NULL;
    const int *lines = NULL;
    const double *velocities = NULL;
    WM_TRY(wm_read_particle_file(reader, node, &file));
    WM_TAKE(reader->arena, table, 1);
    WM_TRY(read_table(reader, node, &file, table, &lines));
    WM_TRY(wm_particle_table_find(table, "velocity", 3, &velocities));
    table->velocities = (const double(*)[3])velocities;
    WM_TRY(wm_particle_table_find(table, "density", 1, &table->densities));
    WM_TRY(wm_particle_table_find(table, "pressure", 1, &table->pressures));
    for (size_t row = 0; row < table->count; row++)
        WM_TRY(
            check_row(reader->description, table, row, (wm_location){file.name, lines ? lines[row] : 0, 0}));
    fluid->particles = table;
    WM_TRY(check_masses(reader->description, fluid, lines));
    return note_table(reader, entry, &file, table);
}
