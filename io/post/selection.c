#include "io/post/selection.h"

#include "engine/expression/parse.h"
#include "engine/util/words.h"

#include <string.h>

typedef struct binder {
    wm_selection *selection;
    wm_scope scope;
    wm_column *stored; // one for each component that the snapshot's dimensions give a meaning
    const char **names;
    int *fields, *variables;
    size_t stored_count;
} binder;

static wm_dimension dimension_of(wm_arena *arena, const char *unit) {
    wm_term term = {0};
    const wm_scope scope = {.arena = arena, .dimensions = 3};
    const bool is_known = wm_expression_parse(&scope, wm_path_print("1 %s", unit).text, &term) == WM_OK;
    return is_known ? term.dimension : WM_PURE_NUMBER;
}

static const char *unit_of(wm_arena *arena, const wm_term *term) {
    static const char *const units[] = {"m",  "s",   "m/s", "m/s^2", "m^2/s^2", "Pa",     "kg/m^3",
                                        "kg", "V/m", "A/m", "W/m^2", "V^2/m^2", "A^2/m^2"};
    for (size_t index = 0; index < WM_COUNT(units); index++)
        if (wm_dimension_equal(term->dimension, dimension_of(arena, units[index])))
            return term->has_unit ? units[index] : "";
    return term->has_unit ? "SI" : "";
}

// `velocity` stands for its components, and `E` for whichever of Ex, Ey and Ez there are.
static bool belongs_to(const wm_column *column, const char *name) {
    if (column->vector)
        return strcmp(column->vector, name) == 0;
    const size_t length = strlen(name);
    return length == 1 && strlen(column->name) == 2 && column->name[0] == name[0] &&
           strchr("xyz", column->name[1]);
}

static wm_status find_magnitude(binder *self, const char *name, wm_term *term) {
    WM_SCOPED(wm_text_free) wm_text squares = {0};
    for (size_t index = 0; index < self->stored_count; index++)
        if (belongs_to(&self->stored[index], name))
            wm_text_print(&squares, "%s%s^2", squares.length > 0 ? " + " : "sqrt(", self->stored[index].name);
    const bool found = squares.length > 0;
    wm_text_print(&squares, ")");
    WM_TRY(wm_text_status(&squares));
    return found ? wm_expression_parse(&self->scope, squares.characters, term) : WM_OK;
}

static wm_status find_name(void *context, const char *name, wm_term *term) {
    binder *self = context;
    wm_arena *arena = self->scope.arena;
    for (size_t index = 0; index < self->stored_count; index++) {
        if (strcmp(self->stored[index].name, name) == 0) {
            self->selection->used |= (wm_property_mask)1 << self->fields[index];
            return wm_term_input(arena, self->variables[index], dimension_of(arena, self->stored[index].unit),
                                 term);
        }
    }
    return find_magnitude(self, name, term);
}

static wm_status list_field(binder *self, int index, int first_variable) {
    const wm_snapshot_file *snapshot = &self->selection->snapshot;
    const wm_stored_field *field = &snapshot->fields[index];
    const bool is_vector = field->components == 3;
    if (!wm_is_identifier(field->name))
        return WM_OK;
    if (field->components > 1)
        self->names[self->scope.name_count++] = field->name;
    for (int component = 0; component < field->components; component++) {
        if (is_vector && !snapshot->is_image && component >= snapshot->space.dimensions)
            continue;
        const char *name = field->components == 1 ? field->name
                                                  : wm_arena_print(self->scope.arena, "%s_%c", field->name,
                                                                   (is_vector ? 'x' : '0') + component);
        WM_TRY_MEMORY(name);
        self->names[self->scope.name_count++] = name;
        self->fields[self->stored_count] = index;
        self->variables[self->stored_count] = first_variable + component;
        self->stored[self->stored_count++] = (wm_column){
            name, field->unit, field->is_single, is_vector ? field->name : NULL, .component = component};
    }
    return WM_OK;
}

static wm_status start_binder(wm_selection *selection, binder *self) {
    wm_snapshot_file *snapshot = &selection->snapshot;
    const size_t most = (size_t)snapshot->field_count * (WM_MAX_STORED_COMPONENTS + 1);
    *self = (binder){.selection = selection};
    WM_TAKE(&snapshot->arena, self->stored, most);
    WM_TAKE(&snapshot->arena, self->names, most);
    WM_TAKE(&snapshot->arena, self->fields, most);
    WM_TAKE(&snapshot->arena, self->variables, most);
    self->scope = (wm_scope){.arena = &snapshot->arena,
                             .dimensions = snapshot->space.dimensions,
                             .context = self,
                             .find_name = find_name,
                             .names = self->names};
    int variable = WM_FIRST_FIELD_VARIABLE;
    for (int index = 0; index < snapshot->field_count; variable += snapshot->fields[index++].components)
        WM_TRY(list_field(self, index, variable));
    return WM_OK;
}

// A column without a unit gets that of its expression.
static wm_status add_column(binder *self, wm_column column, const char *formula) {
    wm_selection *selection = self->selection;
    wm_term term = {0};
    if (selection->column_count == WM_MAX_COLUMNS)
        return wm_refuse("there are more than %d columns; choose some with --field", WM_MAX_COLUMNS);
    WM_TRY_CONTEXT(wm_expression_parse(&self->scope, formula, &term), "in --field '%s' of %s", formula,
                   selection->snapshot.input.path.text);
    column.expression = term.expression;
    column.dimension = term.dimension;
    column.unit = column.unit ? column.unit : unit_of(self->scope.arena, &term);
    selection->columns[selection->column_count++] = column;
    return WM_OK;
}

static wm_status add_field(binder *self, const char *text, bool magnitudes) {
    const size_t before = self->selection->column_count;
    for (const wm_column *stored = self->stored; stored < self->stored + self->stored_count; stored++) {
        wm_column column = *stored;
        if (strcmp(stored->name, text) == 0) {
            column.vector = NULL;
            return add_column(self, column, text);
        }
        if (belongs_to(stored, text) && magnitudes) {
            WM_TRY_MEMORY(column.name = wm_arena_print(self->scope.arena, "|%s|", text));
            column.vector = NULL;
            return add_column(self, column, text);
        }
        if (belongs_to(stored, text))
            WM_TRY(add_column(self, column, column.name));
    }
    if (self->selection->column_count > before)
        return WM_OK;
    const size_t length = strcspn(text, "=");
    const char *name = wm_arena_print(self->scope.arena, "%.*s", (int)length, text);
    WM_TRY_MEMORY(name);
    const bool is_named = text[length] == '=' && text[length + 1] != '=' && wm_is_identifier(name);
    return add_column(self, (wm_column){.name = is_named ? name : text}, is_named ? text + length + 1 : text);
}

wm_status wm_selection_open(const char *path, const wm_selection_request *request, wm_selection *selection) {
    binder self;
    *selection = (wm_selection){0};
    WM_TRY(wm_snapshot_file_open(path, &selection->snapshot));
    WM_TRY(start_binder(selection, &self));
    for (size_t index = 0; index < request->field_count; index++)
        WM_TRY(add_field(&self, request->fields[index], request->magnitudes));
    for (size_t index = 0; request->field_count == 0 && index < self.stored_count; index++)
        if (!request->without_id || strcmp(self.stored[index].name, "id") != 0)
            WM_TRY(add_column(&self, self.stored[index], self.stored[index].name));
    if (!request->condition)
        return WM_OK;
    wm_term term = {0};
    WM_TRY_CONTEXT(wm_expression_parse(&self.scope, request->condition, &term), "in --where '%s'",
                   request->condition);
    if (!wm_expression_is_condition(term.expression))
        return wm_refuse("--where needs a condition, such as 'x > 1 m', not '%s'", request->condition);
    selection->condition = term.expression;
    return WM_OK;
}

void wm_selection_close(wm_selection *selection) {
    wm_snapshot_file_close(&selection->snapshot);
}
