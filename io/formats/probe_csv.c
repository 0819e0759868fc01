#include "io/formats/probe_csv.h"

#include "io/formats/csv_cells.h"
#include "io/formats/files.h"

void wm_probe_csv_print(FILE *stream, const void *content) {
    const wm_probe_table *table = content;
    const size_t rows = wm_probe_table_rows(table), columns = table->column_count;
    for (size_t column = 0; column < columns; column++)
        fprintf(stream, "%s%c", table->columns[column].name, column + 1 < columns ? ',' : '\n');
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            wm_csv_print_number(stream, table->values.items[row * columns + column]);
            fputc(column + 1 < columns ? ',' : '\n', stream);
        }
    }
}

wm_status wm_probe_csv_write(const char *path, const wm_probe_table *table) {
    return wm_file_print(path, wm_probe_csv_print, table);
}
