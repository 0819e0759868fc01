#include "io/formats/particle_csv.h"

#include "engine/base/words.h"
#include "io/formats/csv.h"

#include <string.h>

enum { POSITION, VELOCITY, DENSITY, PRESSURE, KNOWN_COUNT, MOST_SPELLINGS = 7 };

// In a vector's heading, # stands for its axis as a letter, @ as a digit, and & as u, v or w.
static const struct {
    const char *name;
    int components;
    wm_dimension dimension;
    const char *spellings[MOST_SPELLINGS];
} known[KNOWN_COUNT] = {
    {"position", 3, {.metre = 1}, {"#", "position_#", "pos.#", "points:@", "points_@"}},
    {"velocity",
     3,
     {.metre = 1, .second = -1},
     {"velocity_#", "v#", "v_#", "vel.#", "velocity:@", "velocity_@", "&"}},
    {"density", 1, {.kilogram = 1, .metre = -3}, {"density", "rho", "rhop"}},
    {"pressure", 1, {.kilogram = 1, .metre = -1, .second = -2}, {"pressure", "p", "press"}}};

typedef struct heading {
    char text[80];
} heading;

typedef struct particle_reader {
    wm_arena *arena, scratch;
    int dimensions;
    wm_csv_table csv;
    bool *is_taken;
    wm_particle_column *columns;
    size_t column_count;
} particle_reader;

static heading spell(const char *spelling, int axis) {
    heading spelt = {""};
    for (size_t index = 0; spelling[index]; index++) {
        const char letter = spelling[index];
        spelt.text[index] = (char)(letter == '#'   ? 'x' + axis
                                   : letter == '@' ? '0' + axis
                                   : letter == '&' ? 'u' + axis
                                                   : letter);
    }
    return spelt;
}

static bool is_position(const void *context, const char *name) {
    (void)context;
    for (const char *const *spelling = known[POSITION].spellings; *spelling; spelling++)
        if (wm_same_word(name, spell(*spelling, 0).text) || wm_csv_unit_after(name, spell(*spelling, 0).text))
            return true;
    return false;
}

static wm_status read_component(particle_reader *self, size_t column, const wm_dimension *dimension,
                                int component, int components, double *values) {
    const wm_csv_table *csv = &self->csv;
    const double *cells = NULL;
    self->is_taken[column] = true;
    WM_TRY(wm_csv_read_column(csv, column, dimension, &cells));
    for (size_t row = 0; row < csv->row_count; row++) {
        if (!isfinite(cells[row]))
            return wm_refuse_at(csv->cells[row * csv->column_count + column].where,
                                "this particle has no finite value in column %zu, '%s'", column + 1,
                                csv->columns[column].name);
        values[row * components + component] = cells[row];
    }
    return WM_OK;
}

// Gives how many of its components have a column, in the first spelling that the table uses.
static int find_known(const wm_csv_table *csv, int quantity, size_t columns[3]) {
    int found = 0;
    if (!csv->has_header && quantity == POSITION)
        for (; found < 3 && (size_t)found < csv->column_count; found++)
            columns[found] = (size_t)found;
    for (int index = 0; found == 0 && index < MOST_SPELLINGS && known[quantity].spellings[index]; index++)
        for (int axis = 0; axis < known[quantity].components; axis++) {
            size_t column = 0;
            if (wm_csv_find_column(csv, spell(known[quantity].spellings[index], axis).text, &column)) {
                columns[axis] = column;
                found++;
            }
        }
    return found;
}

static wm_status read_known(particle_reader *self, int quantity) {
    const wm_csv_table *csv = &self->csv;
    const int components = known[quantity].components;
    size_t columns[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    if (find_known(csv, quantity, columns) == 0 && quantity != POSITION)
        return WM_OK;
    double *values = NULL;
    WM_TAKE(self->arena, values, csv->row_count * components);
    for (int axis = 0; axis < 3 && axis < components; axis++) {
        if (columns[axis] == SIZE_MAX && axis < self->dimensions)
            return wm_refuse_at(csv->columns[0].where, "the table needs one column '%s'",
                                spell(known[quantity].spellings[0], axis).text);
        if (columns[axis] != SIZE_MAX)
            WM_TRY(read_component(self, columns[axis], &known[quantity].dimension, axis, components, values));
    }
    self->columns[self->column_count++] =
        (wm_particle_column){known[quantity].name, components, values, NULL};
    return WM_OK;
}

// NAME_x, NAME_y and NAME_z are one vector.
static wm_status read_other(particle_reader *self, size_t first) {
    const wm_csv_table *csv = &self->csv;
    const char *name = csv->columns[first].name;
    const size_t length = strlen(name);
    const bool is_vector = length > 2 && name[length - 2] == '_' && strchr("xyz", name[length - 1]);
    wm_particle_column *column = &self->columns[self->column_count++];
    double *values = NULL;
    *column = (wm_particle_column){.components = is_vector ? 3 : 1};
    WM_TRY_MEMORY(column->name = wm_arena_print(self->arena, "%.*s", (int)length - 2 * is_vector, name));
    WM_TAKE(self->arena, values, csv->row_count * column->components);
    for (int axis = 0; axis < column->components; axis++) {
        const char *wanted = wm_arena_print(&self->scratch, "%s_%c", column->name, 'x' + axis);
        size_t place = first;
        WM_TRY_MEMORY(wanted);
        if (is_vector && !wm_csv_find_column(csv, wanted, &place))
            continue;
        const wm_status status = read_component(self, place, NULL, axis, column->components, values);
        if (status == WM_BAD_INPUT)
            WM_TRY_MEMORY(column->fault = wm_arena_print(self->arena, "%s", wm_error_message()));
        else
            WM_TRY(status);
    }
    column->values = column->fault ? NULL : values;
    return WM_OK;
}

static wm_status read_columns(particle_reader *self, const wm_input_file *file, const int **lines) {
    const wm_csv_table *csv = &self->csv;
    WM_TRY(wm_csv_parse(&self->scratch,
                        &(wm_csv_source){file->name, file->bytes, file->size, is_position, NULL},
                        &self->csv));
    if (!csv->has_header && csv->column_count > 3)
        return wm_refuse_at(
            csv->cells[0].where,
            "the table needs a first line that names its columns, as in x,y,velocity_x,velocity_y");
    int *places = NULL;
    WM_TAKE(&self->scratch, self->is_taken, csv->column_count);
    WM_TAKE(self->arena, self->columns, csv->column_count + KNOWN_COUNT);
    WM_TAKE(self->arena, places, csv->row_count);
    for (size_t row = 0; row < csv->row_count; row++)
        places[row] = csv->cells[row * csv->column_count].where.line;
    *lines = places;
    for (int quantity = 0; quantity < KNOWN_COUNT; quantity++)
        WM_TRY(read_known(self, quantity));
    for (size_t column = 0; column < csv->column_count; column++)
        if (!self->is_taken[column] && csv->columns[column].name[0])
            WM_TRY(read_other(self, column));
    return WM_OK;
}

wm_status wm_particle_csv_parse(const wm_input_file *file, int dimensions, wm_arena *arena,
                                wm_particle_table *table, const int **lines) {
    particle_reader self = {.arena = arena, .dimensions = dimensions};
    const wm_status status = read_columns(&self, file, lines);
    wm_arena_free(&self.scratch);
    WM_TRY(status);
    *table = (wm_particle_table){.file = file->name,
                                 .count = self.csv.row_count,
                                 .positions = (const double(*)[3])self.columns[POSITION].values,
                                 .columns = self.columns + 1,
                                 .column_count = self.column_count - 1};
    return WM_OK;
}
