#include "io/results/results_file.h"

#include "engine/util/words.h"
#include "io/results/results.h"

#include <stdio.h>
#include <string.h>

wm_status wm_results_read_case(const char *path, wm_case **description) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_stored_case stored;
    *description = NULL;
    WM_TRY(wm_input_open(path, NULL, &file));
    WM_TRY(wm_stored_case_read(&file, &arena, &stored));
    return wm_stored_case_describe(&stored, description);
}

static void move_forward(wm_texts *names, size_t from, size_t to) {
    const char *moved = names->items[from];
    memmove(&names->items[to + 1], &names->items[to], (from - to) * sizeof *names->items);
    names->items[to] = moved;
}

// What a probe's group says of its table. An attribute that it lacks is empty.
typedef struct attributes {
    char axis[256], solve_axis[256], kind[64];
} attributes;

// Gives the count for a name that is not there.
static size_t place_of(const wm_texts *names, const char *name) {
    size_t place = 0;
    while (place < names->count && strcmp(names->items[place], name) != 0)
        place++;
    return place;
}

static bool has(const wm_texts *names, const char *name) {
    return place_of(names, name) < names->count;
}

static wm_table_kind guess_kind(const char *axis, const wm_texts *names) {
    if (strcmp(axis, "time") == 0 || strcmp(axis, "delay") == 0)
        return WM_SERIES_TABLE;
    for (size_t index = 0; index < names->count; index++) {
        const char *name = names->items[index];
        if ((name[0] == 'S' || name[0] == 'Z') && wm_is_digit(name[1]))
            return name[0] == 'S' ? WM_S_PARAMETERS_TABLE : WM_IMPEDANCE_TABLE;
    }
    return has(names, "impedance_real") ? WM_IMPEDANCE_TABLE
           : has(names, "Q")            ? WM_RESONANCES_TABLE
           : has(names, "x")            ? WM_FIELD_TABLE
           : has(names, "phi")          ? WM_PATTERN_TABLE
                                        : WM_SPECTRUM_TABLE;
}

// Wavemote 0.1.0 stored only the axis, so the rest follows from the names that it gave the columns. A user's
// property may have any of those, but then it is the only column besides `time` and `run`.
static void complete_attributes(const wm_texts *names, bool has_runs, attributes *said) {
    static const char *const solve_axes[] = {"delay", "frequency", "wavelength"};
    for (size_t index = 0; index < WM_COUNT(solve_axes); index++)
        if (strcmp(said->axis, "time") == 0 && names->count > 2U + has_runs && has(names, solve_axes[index]))
            snprintf(said->solve_axis, sizeof said->solve_axis, "%s", solve_axes[index]);
    snprintf(said->kind, sizeof said->kind, "%s",
             wm_table_kind_names[guess_kind(said->solve_axis[0] ? said->solve_axis : said->axis, names)]);
}

// Gives false if a column that must lead is missing.
static bool order_columns(const attributes *said, bool has_runs, wm_texts *names) {
    const char *const leaders[] = {has_runs ? WM_RUN_COLUMN : NULL, said->axis,
                                   said->solve_axis[0] ? said->solve_axis : NULL};
    size_t placed = 0;
    for (size_t index = 0; index < WM_COUNT(leaders); index++) {
        if (!leaders[index])
            continue;
        const size_t place = place_of(names, leaders[index]);
        if (place < placed || place == names->count)
            return false;
        move_forward(names, place, placed++);
    }
    for (size_t index = placed + 1; index < names->count; index++) {
        const char *ending = strrchr(names->items[index], '_');
        if (ending && strcmp(ending, "_real") == 0 &&
            strncmp(names->items[index], names->items[index - 1], ending - names->items[index] + 1) == 0)
            move_forward(names, index, index - 1);
    }
    return true;
}

static wm_status read_values(wm_input_hdf5 *file, const char *group, wm_arena *scratch,
                             wm_probe_table *table) {
    uint64_t rows = 0;
    const wm_path axis = wm_path_print("%s/%s", group, table->columns[0].name);
    WM_TRY(file->reader.length(&file->reader, axis.text, &rows));
    hsize_t file_bytes = 0;
    if (H5Fget_filesize(file->id, &file_bytes) < 0 || rows > file_bytes / sizeof(double))
        return wm_refuse("'%s' in %s is longer than the file", axis.text, file->path.text);
    double *values;
    WM_TAKE(scratch, values, rows);
    WM_RESERVE(&table->values, rows * table->column_count + 1);
    table->values.count = rows * table->column_count;
    for (size_t column = 0; column < table->column_count; column++) {
        const wm_path item = wm_path_print("%s/%s", group, table->columns[column].name);
        WM_TRY(file->reader.values(&file->reader, item.text, WM_F64, rows, values));
        for (size_t row = 0; row < rows; row++)
            table->values.items[row * table->column_count + column] = values[row];
    }
    return WM_OK;
}

static wm_status read_probe(wm_input_hdf5 *file, const char *name, bool has_runs, wm_arena *scratch,
                            wm_probe_tables *tables) {
    const wm_path group = wm_path_print("probes/%s", name);
    wm_texts names;
    WM_TRY(wm_input_members(file, group.text, scratch, &names));
    attributes said = {0};
    wm_input_text_attribute(file, group.text, "axis", said.axis, sizeof said.axis);
    wm_input_text_attribute(file, group.text, "solve_axis", said.solve_axis, sizeof said.solve_axis);
    if (!wm_input_text_attribute(file, group.text, "kind", said.kind, sizeof said.kind))
        complete_attributes(&names, has_runs, &said);
    if (!order_columns(&said, has_runs, &names))
        return wm_refuse("'%s' in %s has no axis", group.text, file->path.text);
    wm_probe_column *columns;
    WM_TAKE(scratch, columns, names.count);
    for (size_t index = 0; index < names.count; index++) {
        const wm_path item = wm_path_print("%s/%s", group.text, names.items[index]);
        char unit[64];
        wm_input_text_attribute(file, item.text, "units", unit, sizeof unit);
        columns[index].name = names.items[index];
        WM_TRY_MEMORY(columns[index].unit = wm_arena_print(scratch, "%s", unit));
    }
    wm_probe_table *table;
    WM_TRY(wm_probe_tables_add(tables, name, columns, names.count, &table));
    table->repeated = said.solve_axis[0] != '\0';
    while (strcmp(wm_table_kind_names[table->kind], said.kind) != 0)
        if (++table->kind == WM_TABLE_KINDS)
            return wm_refuse("'%s' in %s is of an unknown kind; use a newer Wavemote", group.text,
                             file->path.text);
    return read_values(file, group.text, scratch, table);
}

wm_status wm_results_read_probes_in(wm_input_hdf5 *file, const char *name, bool has_runs,
                                    wm_probe_tables *tables) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_texts names;
    WM_TRY(wm_input_members(file, "probes", &scratch, &names));
    wm_suggestion suggestion = {.word = name};
    for (size_t index = 0; index < names.count; index++) {
        if (!name)
            WM_TRY(read_probe(file, names.items[index], has_runs, &scratch, tables));
        else if (strcmp(name, names.items[index]) == 0)
            return read_probe(file, name, has_runs, &scratch, tables);
        else
            wm_suggestion_offer(&suggestion, names.items[index]);
    }
    return name ? wm_refuse("%s has no probe '%s'%s", file->path.text, name, suggestion.text) : WM_OK;
}

wm_status wm_results_read_probes(const char *path, const char *name, wm_probe_tables *tables) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    WM_TRY(wm_input_open(path, &wm_results_format, &file));
    return wm_results_read_probes_in(&file, name, false, tables);
}
