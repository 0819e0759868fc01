#include "tests/support/exercises.h"

#include "engine/case/sph.h"
#include "engine/util/embedded.h"
#include "engine/util/number_text.h"
#include "engine/util/scoped.h"
#include "io/case/materials/index_file.h"
#include "io/case/sweep/plan.h"
#include "io/csv/csv.h"
#include "io/csv/particle_csv.h"
#include "io/files/files.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OVERRIDES = 4, MOST_FILES = 64 };

size_t accepted_inputs;

static bool is_same(double first, double second) {
    return first == second || (isnan(first) && isnan(second));
}

// A refusal is bad input, and names a file or an override as its place.
static const char *judge(wm_status status) {
    accepted_inputs += status == WM_OK;
    const bool has_place = strncmp(wm_error_message(), "error", strlen("error")) != 0;
    return status == WM_OK || (status == WM_BAD_INPUT && has_place) ? NULL : wm_error_message();
}

static const char *check_description(const wm_case *description) {
    for (int axis = 0; axis < description->dimensions; axis++)
        if (!(description->domain_min[axis] < description->domain_max[axis]) ||
            !isfinite(description->domain_max[axis] - description->domain_min[axis]))
            return "an empty or endless domain was accepted";
    const double end = description->time.end.value;
    return end > 0 && isfinite(end) && (description->sph || description->fdtd) ? NULL
                                                                               : "a case is incomplete";
}

static const char *read_last_run(const wm_case_request *request) {
    wm_sweep_plan plan;
    wm_case *run = NULL;
    wm_status status = wm_sweep_plan_read(request, &plan);
    if (status == WM_OK)
        status = wm_sweep_plan_read_run(&plan, plan.run_count - 1, &run, NULL);
    const char *fault = run ? check_description(run) : judge(status);
    wm_case_free(run);
    wm_sweep_plan_free(&plan);
    return fault;
}

const char *exercise_case(const char *bytes, size_t size) {
    wm_arena arena = {0};
    wm_input_file files[MOST_FILES] = {{"case.yaml", bytes, size}};
    const char *overrides[MOST_OVERRIDES];
    wm_case_source source;
    wm_case_request request = {.overrides = overrides, .files = files, .file_count = 1, .source = &source};
    for (const wm_embedded_file *file = wm_embedded_cases; file->path && request.file_count < MOST_FILES;
         file++)
        if (!wm_path_has_ending(file->path, ".yaml"))
            files[request.file_count++] = (wm_input_file){file->path, file->text, file->size};
    const char *line = wm_arena_print(&arena, "%.*s", (int)size, bytes);
    while (request.override_count < MOST_OVERRIDES && (line = strstr(line, "#set "))) {
        line += strlen("#set ");
        overrides[request.override_count++] = wm_arena_print(&arena, "%.*s", (int)strcspn(line, "\n"), line);
    }
    wm_case *description = NULL;
    const char *fault = judge(wm_case_read(&request, &description));
    if (description)
        fault = check_description(description);
    if (description && !fault && wm_node_find(&source.root, "sweep"))
        fault = read_last_run(&request);
    wm_case_free(description);
    wm_arena_free(&arena);
    return fault;
}

// A shape holds no point outside its bounds.
static const char *check_shape(const wm_shape *shape) {
    enum { PER_AXIS = 5 };
    for (int index = 0; index < PER_AXIS * PER_AXIS * PER_AXIS; index++) {
        double point[3];
        bool is_outside = false;
        for (int axis = 0, rest = index; axis < 3; axis++, rest /= PER_AXIS) {
            point[axis] = 0.31 * (rest % PER_AXIS) - 0.13;
            is_outside = is_outside || point[axis] < shape->min[axis] || point[axis] > shape->max[axis];
        }
        if (wm_shape_contains(shape, point) && is_outside)
            return "a shape holds a point outside its bounds";
    }
    return NULL;
}

static const char *exercise_shape(const char *shape, const char *bytes, size_t size) {
    wm_arena arena = {0};
    const char *text =
        wm_arena_print(&arena,
                       "{wavemote: 1, domain: {min: [0, 0, 0], max: [1, 1, 1]}, time: {end: 1}, "
                       "sph: {spacing: 0.1, fluids: {pool: {material: water, %s}}}}",
                       shape);
    const wm_input_file files[] = {{"case.yaml", text, strlen(text)}, {"shape", bytes, size}};
    wm_case *description = NULL;
    const char *fault =
        judge(wm_case_read(&(wm_case_request){.files = files, .file_count = 2}, &description));
    if (description)
        fault = check_shape(&description->sph->fluids[0].shape);
    wm_case_free(description);
    wm_arena_free(&arena);
    return fault;
}

const char *exercise_stl(const char *bytes, size_t size) {
    const char *fault = exercise_shape("stl: {file: shape}", bytes, size);
    return fault ? fault : exercise_shape("stl: {file: shape, thickness: 0.1}", bytes, size);
}

const char *exercise_bed(const char *bytes, size_t size) {
    return exercise_shape("bed: {file: shape, missing: nearest}", bytes, size);
}

const char *exercise_gdsii(const char *bytes, size_t size) {
    return exercise_shape("gds: {file: shape, layer: 1, z: [0, 1]}", bytes, size);
}

static const char *check_term(const wm_scope *scope, const char *text, const wm_term *term) {
    static const double position[3] = {0.3, -1.5, 2}, time = 0.7;
    wm_text code = {0};
    wm_numbers constants = {0};
    const bool has_code = wm_expression_emit(term->expression, &code, &constants) == WM_OK && code.length > 0;
    wm_text_free(&code);
    free(constants.items);
    if (!has_code)
        return "an expression gave no code";
    wm_term enclosed = {0};
    if (wm_expression_parse(scope, wm_arena_print(scope->arena, "( %s )", text), &enclosed) != WM_OK)
        return strstr(wm_error_cause(), "more than") ? NULL : "an expression is refused in parentheses";
    const bool is_alike = is_same(wm_expression_value(term->expression, position, time),
                                  wm_expression_value(enclosed.expression, position, time)) &&
                          term->has_unit == enclosed.has_unit;
    return is_alike ? NULL : "parentheses changed an expression";
}

const char *exercise_expression(const char *bytes, size_t size) {
    wm_arena arena = {0};
    const wm_scope scope = {.arena = &arena, .dimensions = 3};
    const char *text = wm_arena_print(&arena, "%.*s", (int)size, bytes);
    wm_term term = {0};
    const wm_status status = wm_expression_parse(&scope, text, &term);
    accepted_inputs += status == WM_OK;
    const char *fault = status == WM_OK          ? check_term(&scope, text, &term)
                        : status == WM_BAD_INPUT ? NULL
                                                 : wm_error_message();
    wm_arena_free(&arena);
    return fault;
}

// The column's numbers, written plainly, must read back the same.
static const char *check_column(wm_arena *arena, const double *values, size_t count) {
    wm_text plain = {0};
    wm_text_print(&plain, "row,value\n");
    for (size_t row = 0; row < count; row++)
        wm_text_print(&plain, "%zu,%s\n", row,
                      isfinite(values[row]) ? wm_number_format(values[row]).characters : "");
    wm_csv_table table;
    const double *again = NULL;
    const wm_csv_source source = {"plain.csv", plain.characters, plain.length, NULL, NULL, false};
    bool is_alike = wm_csv_parse(arena, &source, &table) == WM_OK && table.row_count == count &&
                    wm_csv_read_column(&table, 1, NULL, &again) == WM_OK;
    for (size_t row = 0; is_alike && row < count; row++)
        is_alike = is_same(values[row], again[row]);
    wm_text_free(&plain);
    return is_alike ? NULL : "a column did not read back the same";
}

const char *exercise_index(const char *bytes, size_t size) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_index_curve curve;
    const wm_status parsed = wm_index_file_parse(&(wm_input_file){"glass.yml", bytes, size}, &arena, &curve);
    const char *fault = judge(parsed);
    if (parsed != WM_OK)
        return fault;
    if (!(curve.band[0] > 0 && curve.band[0] < curve.band[1] && isfinite(curve.band[1])))
        return "a material without a band was accepted";
    wm_index_rows samples;
    if (wm_index_curve_sample(&curve, curve.band, &arena, &samples) != WM_OK)
        return wm_error_message();
    for (const wm_index_sample *row = samples.items; row < samples.items + samples.count; row++)
        if (!(row->frequency > 0 && row->k >= 0 && isfinite(row->k) &&
              (curve.formula || (row->n >= 0 && isfinite(row->n)))))
            return "a table gave an index that no material has";
    return NULL;
}

const char *exercise_csv(const char *bytes, size_t size) {
    wm_arena arena = {0};
    wm_csv_table table;
    const wm_status parsed =
        wm_csv_parse(&arena, &(wm_csv_source){"table.csv", bytes, size, NULL, NULL, false}, &table);
    const char *fault = judge(parsed);
    if (parsed == WM_OK && (table.row_count == 0 || table.column_count == 0))
        fault = "an empty table was accepted";
    for (size_t column = 0; parsed == WM_OK && !fault && column < WM_MIN(table.column_count, 4); column++) {
        const double *values = NULL;
        const char *text = NULL;
        const wm_status status = wm_csv_read_column(&table, column, column == 1 ? &WM_LENGTH : NULL, &values);
        fault = status == WM_OK ? check_column(&arena, values, table.row_count) : judge(status);
        if (!fault && wm_csv_read_text(&table, 0, column, &text) == WM_FAILED)
            fault = wm_error_message();
    }
    if (parsed == WM_OK && !fault)
        fault = judge(wm_csv_check_rows(&table));
    const wm_particle_request request = {2,    &(wm_particle_quantity){"spin", 3, WM_PURE_NUMBER}, 1, NULL, 0,
                                         false};
    wm_particle_table particles;
    const int *lines = NULL;
    if (!fault)
        fault = judge(wm_particle_csv_parse(&(wm_input_file){"table.csv", bytes, size}, &request, &arena,
                                            &particles, &lines));
    wm_arena_free(&arena);
    return fault;
}
