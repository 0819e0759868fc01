#include "io/results/results_file.h"

#include "engine/util/words.h"
#include "io/results/results.h"

#include <stdlib.h>
#include <string.h>

wm_status wm_results_read_case(const char *path, wm_case **description) {
    wm_input_hdf5 file;
    wm_arena arena = {0};
    wm_stored_case stored;
    *description = NULL;
    wm_status status = wm_input_open(path, NULL, &file);
    if (status == WM_OK)
        status = wm_stored_case_read(&file, &arena, &stored);
    if (status == WM_OK)
        status = wm_stored_case_describe(&stored, description);
    wm_arena_free(&arena);
    wm_input_close(&file);
    return status;
}

static void move_forward(wm_texts *names, size_t from, size_t to) {
    const char *moved = names->items[from];
    memmove(&names->items[to + 1], &names->items[to], (from - to) * sizeof *names->items);
    names->items[to] = moved;
}

static bool is_axis_of_a_solve(const char *first, const char *name) {
    return strcmp(first, "time") == 0 &&
           (strcmp(name, "delay") == 0 || strcmp(name, "frequency") == 0 || strcmp(name, "wavelength") == 0);
}

bool wm_table_is_history(const wm_probe_table *table) {
    return table->column_count > 2 && is_axis_of_a_solve(table->columns[0].name, table->columns[1].name);
}

bool wm_table_repeats_times(const wm_probe_table *table) {
    return wm_table_is_history(table) && wm_probe_table_rows(table) > 1 &&
           table->values.items[0] == table->values.items[table->column_count];
}

static wm_status order_columns(const wm_input_hdf5 *file, const char *group, wm_texts *names) {
    char axis[256];
    size_t place = wm_input_text_attribute(file, group, "axis", axis, sizeof axis) ? 0 : names->count;
    while (place < names->count && strcmp(names->items[place], axis) != 0)
        place++;
    if (place == names->count)
        return wm_refuse("'%s' in %s has no axis", group, file->path.text);
    move_forward(names, place, 0);
    for (size_t index = 2; index < names->count; index++)
        if (is_axis_of_a_solve(axis, names->items[index]))
            move_forward(names, index, 1);
    for (size_t index = 2; index < names->count; index++) {
        const char *ending = strrchr(names->items[index], '_');
        if (ending && strcmp(ending, "_real") == 0 &&
            strncmp(names->items[index], names->items[index - 1], ending - names->items[index] + 1) == 0)
            move_forward(names, index, index - 1);
    }
    for (size_t index = 1; index < names->count; index++)
        if (strcmp(names->items[index], WM_RUN_COLUMN) == 0)
            move_forward(names, index, 0);
    return WM_OK;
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

static wm_status read_probe(wm_input_hdf5 *file, const char *name, wm_arena *scratch,
                            wm_probe_tables *tables) {
    const wm_path group = wm_path_print("probes/%s", name);
    wm_texts names;
    WM_TRY(wm_input_members(file, group.text, scratch, &names));
    WM_TRY(order_columns(file, group.text, &names));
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
    return read_values(file, group.text, scratch, table);
}

static wm_status read_probes(wm_input_hdf5 *file, const char *name, wm_arena *scratch,
                             wm_probe_tables *tables) {
    wm_texts names;
    WM_TRY(wm_input_members(file, "probes", scratch, &names));
    wm_suggestion suggestion = {.word = name};
    for (size_t index = 0; index < names.count; index++) {
        if (!name)
            WM_TRY(read_probe(file, names.items[index], scratch, tables));
        else if (strcmp(name, names.items[index]) == 0)
            return read_probe(file, name, scratch, tables);
        else
            wm_suggestion_offer(&suggestion, names.items[index]);
    }
    return name ? wm_refuse("%s has no probe '%s'%s", file->path.text, name, suggestion.text) : WM_OK;
}

wm_status wm_results_read_probes_in(wm_input_hdf5 *file, const char *name, wm_probe_tables *tables) {
    wm_arena scratch = {0};
    const wm_status status = read_probes(file, name, &scratch, tables);
    wm_arena_free(&scratch);
    return status;
}

wm_status wm_results_read_probes(const char *path, const char *name, wm_probe_tables *tables) {
    wm_input_hdf5 file;
    wm_status status = wm_input_open(path, &wm_results_format, &file);
    if (status == WM_OK)
        status = wm_results_read_probes_in(&file, name, tables);
    wm_input_close(&file);
    return status;
}
