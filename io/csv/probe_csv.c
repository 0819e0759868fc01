#include "io/csv/probe_csv.h"

#include "engine/util/number_text.h"
#include "io/csv/cells.h"

#include <string.h>

static char mark_after(const wm_probe_table *table, size_t column) {
    return column + 1 < table->column_count ? ',' : '\n';
}

static void print_rows(FILE *stream, const void *content, size_t first) {
    const wm_probe_table *table = content;
    const size_t rows = wm_probe_table_rows(table), columns = table->column_count;
    for (size_t column = 0; first == 0 && column < columns; column++)
        fprintf(stream, "%s%c", table->columns[column].name, mark_after(table, column));
    for (size_t row = first; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            wm_csv_print_number(stream, table->values.items[row * columns + column]);
            fputc(mark_after(table, column), stream);
        }
    }
}

void wm_probe_csv_print(FILE *stream, const void *content) {
    print_rows(stream, content, 0);
}

wm_status wm_probe_csv_update(wm_growing_file *file, const char *path, const wm_probe_table *table) {
    // A run that this one took over from may have written it once more.
    if (wm_growing_file_has_changed(file, path) && wm_path_kind_of(path) == WM_PLAIN_FILE &&
        wm_probe_csv_holds(path, table, WM_SAME_FIRST_ROWS))
        wm_growing_file_adopt(file, path);
    file->count = table->derived ? 0 : file->count;
    return wm_growing_file_update(file, path,
                                  &(wm_growing_text){print_rows, table, wm_probe_table_rows(table), ""});
}

static bool pass_cell(const char **text, const char *cell, char mark) {
    const size_t length = strlen(cell);
    const bool is_there = strncmp(*text, cell, length) == 0 && (*text)[length] == mark;
    *text += is_there ? length + 1 : 0;
    return is_there;
}

// `order` receives the table's column for each of the file's.
static bool holds_table(const char *text, const wm_probe_table *table, wm_csv_likeness likeness,
                        size_t *order) {
    const size_t columns = table->column_count;
    for (size_t place = 0; place < columns; place++)
        while (!pass_cell(&text, table->columns[order[place]].name, mark_after(table, place)))
            if (++order[place] == columns)
                return false;
    for (size_t first = 0; likeness != WM_ANY_NUMBERS && first < table->values.count; first += columns)
        for (size_t place = 0; place < columns; place++)
            if (!pass_cell(&text, wm_number_format(table->values.items[first + order[place]]).characters,
                           mark_after(table, place)))
                return likeness == WM_SAME_FIRST_ROWS && !strchr(text, '\n');
    return text[likeness == WM_SAME_ROWS ? 0 : strspn(text, "0123456789+-.,aefin\n")] == '\0';
}

bool wm_probe_csv_holds(const char *path, const wm_probe_table *table, wm_csv_likeness likeness) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    size_t *order = wm_arena_take(&scratch, table->column_count, sizeof *order);
    return order && wm_file_read(path, &text) == WM_OK &&
           holds_table(wm_text_string(&text), table, likeness, order);
}
