// The runs of a sweep as the rows of a CSV file.
#include "engine/util/words.h"
#include "io/case/sweep/values.h"
#include "io/csv/csv.h"
#include "io/files/input_text.h"

#include <string.h>

static bool is_path(const char *heading) {
    const char *dot = strchr(heading, '.');
    return wm_is_letter(heading[0]) && dot && wm_is_letter(dot[1]) && !strchr(heading, ' ') &&
           !wm_same_word(strrchr(heading, '.'), ".csv");
}

// The parameter that a heading such as `width`, `Width` or `width_nm` stands for, or NULL.
static const char *find_parameter(const wm_scope *scope, const char *heading) {
    for (int pass = 0; pass < 3; pass++) {
        for (size_t index = 0; index < scope->name_count; index++) {
            const char *name = scope->names[index];
            if (pass == 0   ? strcmp(name, heading) == 0
                : pass == 1 ? wm_same_word(name, heading)
                            : wm_csv_unit_after(heading, name) != NULL)
                return name;
        }
    }
    return is_path(heading) ? heading : NULL;
}

static bool is_column_name(const void *scope, const char *heading) {
    return find_parameter(scope, heading) != NULL;
}

static wm_status load_table(wm_reader *reader, const wm_node *file, wm_csv_table *table) {
    if (!file->text[0])
        return wm_refuse_at(file->where, "'%s' must be the name of a CSV file", file->key);
    const char *path = wm_path_beside_case(reader, file->text);
    WM_TRY_MEMORY(path);
    WM_SCOPED(wm_text_free) wm_text bytes = {0};
    WM_TRY_CONTEXT(wm_error_place(wm_input_load(path, WM_MAX_CSV_BYTES, &bytes), file->where), "%s", path);
    const wm_csv_source source = {path,           wm_text_string(&bytes), bytes.length,
                                  is_column_name, &reader->scope,         false};
    WM_TRY(wm_csv_parse(reader->arena, &source, table));
    return table->has_header
               ? WM_OK
               : wm_refuse_at(table->columns[0].where, "the table needs a header that names the parameters");
}

static wm_status read_column(wm_reader *reader, const wm_csv_table *table, size_t column, wm_swept *swept) {
    wm_csv_table renamed = *table;
    wm_csv_column *headings = NULL;
    WM_TAKE(reader->arena, headings, table->column_count);
    renamed.columns = headings;
    wm_csv_column *heading = &headings[column];
    *heading = table->columns[column];
    *swept = (wm_swept){.name = find_parameter(&reader->scope, heading->name),
                        .where = heading->where,
                        .count = table->row_count};
    if (!swept->name) {
        wm_suggestion suggestion = {.word = heading->name};
        for (size_t index = 0; index < reader->scope.name_count; index++)
            wm_suggestion_offer(&suggestion, reader->scope.names[index]);
        return wm_refuse_at(heading->where, "the case has no parameter '%.80s'%s", heading->name,
                            suggestion.rank > 0 ? suggestion.text
                                                : "; 'rows: {file, columns}' leaves other columns out");
    }
    const char *unit = wm_csv_unit_after(heading->name, swept->name);
    heading->unit = unit && !heading->unit[0] ? unit : heading->unit;
    WM_TAKE(reader->arena, swept->settings, swept->count);
    for (size_t row = 0; row < table->row_count; row++) {
        swept->settings[row].where = table->cells[row * table->column_count + column].where;
        WM_TRY(wm_csv_read_text(&renamed, row, column, &swept->settings[row].text));
    }
    return WM_OK;
}

wm_status wm_sweep_read_rows(wm_reader *reader, const wm_node *node, wm_swept **columns, size_t *count) {
    static const wm_key keys[] = {{"file", "a CSV file with a column for each parameter", WM_REQUIRED},
                                  {"columns", "the names of the columns to use; all", WM_OPTIONAL},
                                  {0}};
    if (node->kind != WM_NODE_TEXT)
        WM_TRY(wm_read_keys(node, keys, NULL));
    const wm_node *chosen = wm_node_find(node, "columns");
    if (chosen && (chosen->kind != WM_NODE_LIST || chosen->count == 0))
        return wm_refuse_at(chosen->where, "'columns' must be a list of names");
    wm_csv_table table = {0};
    WM_TRY(load_table(reader, node->kind == WM_NODE_TEXT ? node : wm_node_find(node, "file"), &table));
    const size_t most = chosen ? chosen->count : table.column_count;
    WM_TAKE(reader->arena, *columns, most);
    *count = 0;
    for (size_t index = 0; index < most; index++) {
        size_t column = index;
        if (chosen && !wm_csv_find_column(&table, chosen->children[index].text, &column))
            return wm_refuse_at(chosen->children[index].where, "%s has no single column '%.80s'",
                                table.columns[0].where.file, chosen->children[index].text);
        const char *name = table.columns[column].name;
        if (!chosen && wm_csv_names_notes(name) && !find_parameter(&reader->scope, name))
            continue;
        // pandas and R write the numbers of the rows in a first column without a name.
        if (column > 0 || table.columns[0].name[0] || most == 1)
            WM_TRY(read_column(reader, &table, column, &(*columns)[(*count)++]));
    }
    return *count > 0 ? wm_csv_check_rows(&table)
                      : wm_refuse_at(table.columns[0].where, "no column of the table names a parameter");
}
