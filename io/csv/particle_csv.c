#include "io/csv/particle_csv.h"

#include "engine/util/words.h"
#include "io/csv/particle_columns.h"

#include <stdio.h>
#include <string.h>

enum { POSITION, VELOCITY, DENSITY, PRESSURE, KNOWN_COUNT, MOST_SPELLINGS = 16, MOST_COLUMNS = 1000 };

// In a vector's heading, # stands for its axis as a letter, @ as a digit, and & as u, v or w. * is the
// quantity's name.
typedef struct spellings {
    const char *texts[MOST_SPELLINGS];
    int in_version_1; // the first ones
} spellings;

static const struct {
    wm_particle_quantity quantity;
    spellings spellings;
} known[KNOWN_COUNT] = {
    {{"position", 3, {.metre = 1}},
     {{"#", "*_#", "pos.#", "points:@", "points_@", "pos_#", "*.#", "*:@", "*_@", "points_#", "#_coordinate",
       "#_coord"},
      5}},
    {{"velocity", 3, {.metre = 1, .second = -1}},
     {{"*_#", "v#", "v_#", "vel.#", "*:@", "*_@", "&", "vel_#", "vel:@", "vel_@", "*.#", "#_*", "u:@", "u_@"},
      7}},
    {{"density", 1, {.kilogram = 1, .metre = -3}}, {{"*", "rho", "rhop"}, 3}},
    {{"pressure", 1, {.kilogram = 1, .metre = -1, .second = -2}}, {{"*", "p", "press"}, 3}}};

static const spellings of_scalar = {{"*"}, 1}, of_vector = {{"*_#", "*.#", "*:@", "*_@"}, 1};

typedef struct heading {
    char text[160];
} heading;

typedef struct particle_reader {
    wm_arena *arena, *scratch;
    const wm_particle_request *request;
    wm_csv_table csv;
    bool lies_in_x_z;
    wm_particle_column *columns;
    size_t column_count;
} particle_reader;

static heading spell(const char *spelling, const char *name, int axis) {
    heading spelt = {""};
    for (size_t length = 0; *spelling; spelling++) {
        const int letter = *spelling == '#'   ? 'x' + axis
                           : *spelling == '@' ? '0' + axis
                           : *spelling == '&' ? 'u' + axis
                                              : *spelling;
        snprintf(spelt.text + length, sizeof spelt.text - length, "%.100s",
                 letter == '*' ? name : (char[]){(char)letter, '\0'});
        length = strlen(spelt.text);
    }
    return spelt;
}

static int count_spellings(const spellings *list, bool is_version_1) {
    int count = 0;
    while (count < MOST_SPELLINGS && list->texts[count])
        count++;
    return is_version_1 ? list->in_version_1 : count;
}

static bool is_position(const void *context, const char *name) {
    const wm_particle_request *request = context;
    if (!wm_is_letter(name[0]))
        return false;
    for (int index = 0; index < count_spellings(&known[POSITION].spellings, request->is_version_1); index++) {
        const heading spelt = spell(known[POSITION].spellings.texts[index], "position", 0);
        if (wm_same_word(name, spelt.text) || wm_csv_unit_after(name, spelt.text))
            return true;
    }
    return false;
}

static wm_status read_component(const wm_csv_table *csv, size_t column, const wm_particle_quantity *quantity,
                                double *values) {
    const double *cells = NULL;
    WM_TRY(wm_csv_read_column(csv, column, &quantity->dimension, &cells));
    for (size_t row = 0; row < csv->row_count; row++) {
        if (!(fabs(cells[row]) < 1e100))
            return wm_refuse_at(wm_csv_cell_at(csv, row, column)->where,
                                "this row has no finite value in column %zu, '%s'", column + 1,
                                csv->columns[column].name);
        values[row * quantity->components] = cells[row];
    }
    return WM_OK;
}

// Gives the first spelling that the table uses, or NULL, and the columns of its components.
static const char *find_columns(const wm_csv_table *csv, const wm_particle_quantity *quantity,
                                const spellings *list, size_t columns[3]) {
    const char *found = NULL;
    for (int index = 0; !found && index < count_spellings(list, csv->is_version_1); index++)
        for (int axis = 0; axis < quantity->components; axis++) {
            size_t column = 0;
            if (wm_csv_find_column(csv, spell(list->texts[index], quantity->name, axis).text, &column)) {
                columns[axis] = column;
                found = list->texts[index];
            }
        }
    return found;
}

static bool is_constant(const double (*vectors)[3], size_t count, int axis) {
    for (size_t row = 1; row < count; row++)
        if (vectors[row][axis] != vectors[0][axis])
            return false;
    return true;
}

// DualSPHysics' 2-D runs lie in the x-z plane, at any y.
static void turn_into_plane(particle_reader *self, bool are_positions, double (*vectors)[3]) {
    const size_t count = self->csv.row_count;
    if (are_positions)
        self->lies_in_x_z = self->request->dimensions == 2 && wm_csv_is_from_dualsphysics(&self->csv) &&
                            is_constant((const double(*)[3])vectors, count, 1) &&
                            (vectors[0][2] != 0 || !is_constant((const double(*)[3])vectors, count, 2));
    for (size_t row = 0; self->lies_in_x_z && row < count; row++) {
        const double across = are_positions ? 0 : vectors[row][1];
        vectors[row][1] = vectors[row][2];
        vectors[row][2] = across;
    }
}

static wm_status read_quantity(particle_reader *self, const wm_particle_quantity *quantity,
                               const spellings *list) {
    const wm_csv_table *csv = &self->csv;
    const bool are_positions = quantity == &known[POSITION].quantity;
    size_t columns[3] = {SIZE_MAX, SIZE_MAX, SIZE_MAX};
    const char *spelling = find_columns(csv, quantity, list, columns);
    if (!spelling && !are_positions)
        return WM_OK;
    for (size_t axis = 0; !csv->has_header && axis < csv->column_count; axis++)
        columns[axis] = axis;
    double *values = NULL;
    WM_TAKE(self->arena, values, csv->row_count * quantity->components);
    for (int axis = 0; axis < 3 && axis < quantity->components; axis++) {
        if (columns[axis] == SIZE_MAX && axis < self->request->dimensions)
            return wm_refuse_at(csv->columns[0].where, "the table needs one column '%s'",
                                spell(spelling ? spelling : list->texts[0], quantity->name, axis).text);
        if (columns[axis] != SIZE_MAX)
            WM_TRY(read_component(csv, columns[axis], quantity, values + axis));
    }
    if (quantity->components == 3)
        turn_into_plane(self, are_positions, (double(*)[3])values);
    self->columns[self->column_count++] = (wm_particle_column){quantity->name, quantity->components, values};
    return WM_OK;
}

static wm_status open_table(particle_reader *self, const wm_input_file *file) {
    const wm_csv_source source = {file->name,  file->bytes,   file->size,
                                  is_position, self->request, self->request->is_version_1};
    WM_TRY(wm_csv_parse(self->scratch, &source, &self->csv));
    if (!self->csv.has_header && self->csv.column_count > 3)
        return wm_refuse_at(
            self->csv.cells[0].where,
            "the table needs a first line that names its columns, as in x,y,velocity_x,velocity_y");
    WM_TAKE(self->arena, self->columns, KNOWN_COUNT + self->request->wanted_count);
    return WM_OK;
}

// They lose their names, so that nothing finds them.
static wm_status hide_ignored(particle_reader *self, bool **is_ignored) {
    wm_csv_table *csv = &self->csv;
    wm_csv_column *columns = NULL;
    WM_TAKE(self->scratch, *is_ignored, csv->column_count);
    WM_COPY(self->scratch, columns, csv->columns, csv->column_count);
    csv->columns = columns;
    for (size_t column = 0; column < csv->column_count; column++) {
        for (size_t index = 0; index < self->request->ignored_count; index++)
            (*is_ignored)[column] |=
                wm_heading_belongs_to(columns[column].name, self->request->ignored[index]);
        columns[column].name = (*is_ignored)[column] ? "" : columns[column].name;
    }
    return WM_OK;
}

static wm_status check_rest(particle_reader *self, const bool *is_ignored) {
    static const char *const usual[] = {"velocity_x", "velocity_y", "velocity_z", "density", "pressure"};
    const size_t count = WM_COUNT(usual) + self->request->wanted_count;
    const char **names = NULL;
    WM_TAKE(self->scratch, names, count);
    for (size_t index = 0; index < count; index++)
        names[index] =
            index < WM_COUNT(usual) ? usual[index] : self->request->wanted[index - WM_COUNT(usual)].name;
    WM_TRY(wm_csv_check_rows(&self->csv));
    return wm_csv_refuse_other_columns(&self->csv, is_ignored, names, count);
}

static wm_status read_particles(particle_reader *self, const wm_input_file *file, const int **lines) {
    const wm_particle_request *request = self->request;
    wm_csv_table *csv = &self->csv;
    bool *is_ignored = NULL;
    WM_TRY(open_table(self, file));
    if (csv->column_count > MOST_COLUMNS && !request->is_version_1)
        return wm_refuse_at(csv->columns[MOST_COLUMNS].where, "a table of particles has more than %d columns",
                            MOST_COLUMNS);
    WM_TRY(hide_ignored(self, &is_ignored));
    WM_TRY(!request->is_version_1 && wm_csv_is_from_dualsphysics(csv) ? wm_csv_keep_fluid(csv) : WM_OK);
    int *places = NULL;
    WM_TAKE(self->arena, places, csv->row_count);
    for (size_t row = 0; row < csv->row_count; row++)
        places[row] = wm_csv_cell_at(csv, row, 0)->where.line;
    *lines = places;
    for (int index = 0; index < KNOWN_COUNT; index++)
        WM_TRY(read_quantity(self, &known[index].quantity, &known[index].spellings));
    for (const wm_particle_quantity *wanted = request->wanted;
         wanted < request->wanted + request->wanted_count; wanted++)
        WM_TRY(read_quantity(self, wanted, wanted->components == 1 ? &of_scalar : &of_vector));
    return request->is_version_1 ? WM_OK : check_rest(self, is_ignored);
}

static wm_particle_table table_of(const particle_reader *self, const wm_input_file *file) {
    return (wm_particle_table){.file = file->name,
                               .count = self->csv.row_count,
                               .positions = (const double(*)[3])self->columns[POSITION].values,
                               .columns = self->columns + 1,
                               .column_count = self->column_count - 1};
}

wm_status wm_particle_csv_parse(const wm_input_file *file, const wm_particle_request *request,
                                wm_arena *arena, wm_particle_table *table, const int **lines) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    particle_reader self = {.arena = arena, .scratch = &scratch, .request = request};
    WM_TRY(read_particles(&self, file, lines));
    *table = table_of(&self, file);
    return WM_OK;
}

wm_status wm_point_csv_parse(const wm_input_file *file, int dimensions, wm_arena *arena,
                             wm_particle_table *table) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    particle_reader self = {
        .arena = arena, .scratch = &scratch, .request = &(wm_particle_request){.dimensions = dimensions}};
    WM_TRY(open_table(&self, file));
    WM_TRY(read_quantity(&self, &known[POSITION].quantity, &known[POSITION].spellings));
    double(*points)[3] = (double(*)[3])self.columns[POSITION].values;
    if (dimensions == 2 && !is_constant((const double(*)[3])points, self.csv.row_count, 2))
        return wm_refuse_at(
            self.csv.columns[0].where,
            "the points differ in a third coordinate, but the snapshot is 2-D; give the columns x and y");
    for (size_t row = 0; dimensions == 2 && row < self.csv.row_count; row++)
        points[row][2] = 0;
    *table = table_of(&self, file);
    return wm_csv_check_rows(&self.csv);
}
