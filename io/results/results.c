#include "io/results/results.h"

#include <string.h>

const wm_hdf5_format wm_results_format = {.name = "results", .version = 1};

const char *const wm_table_kind_names[WM_TABLE_KINDS] = {[WM_SERIES_TABLE] = "series",
                                                         [WM_SPECTRUM_TABLE] = "spectrum",
                                                         [WM_S_PARAMETERS_TABLE] = "s_parameters",
                                                         [WM_IMPEDANCE_TABLE] = "impedance",
                                                         [WM_RESONANCES_TABLE] = "resonances",
                                                         [WM_FIELD_TABLE] = "field",
                                                         [WM_PATTERN_TABLE] = "pattern",
                                                         [WM_ORDERS_TABLE] = "orders",
                                                         [WM_POINTS_TABLE] = "points"};

static wm_status write_table(wm_output_file *file, const wm_probe_table *table) {
    const size_t rows = wm_probe_table_rows(table);
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    double *values = NULL;
    WM_TAKE(&scratch, values, rows);
    for (size_t column = 0; column < table->column_count; column++) {
        const wm_path name = wm_path_print("probes/%s/%s", table->name, table->columns[column].name);
        for (size_t row = 0; row < rows; row++)
            values[row] = wm_table_cell(table, row, column);
        WM_TRY(wm_output_values(file, name.text, WM_F64, rows, values, table->columns[column].unit));
    }
    // HDF5 lists a group's members by name, which loses the axis' place.
    const wm_path group = wm_path_print("probes/%s", table->name);
    const size_t axis = table->column_count > 1 && strcmp(table->columns[0].name, WM_RUN_COLUMN) == 0;
    WM_TRY(wm_output_text_attribute(file, group.text, "axis", table->columns[axis].name));
    if (table->repeated)
        WM_TRY(wm_output_text_attribute(file, group.text, "solve_axis", table->columns[axis + 1].name));
    return wm_output_text_attribute(file, group.text, "kind", wm_table_kind_names[table->kind]);
}

wm_status wm_results_write_probes(wm_output_file *file, const wm_probe_tables *probes) {
    WM_TRY(wm_output_group(file, "probes"));
    for (size_t index = 0; index < probes->list.count; index++)
        WM_TRY(write_table(file, probes->list.items[index]));
    return WM_OK;
}

static wm_status fill_file(wm_output_file *file, const wm_stored_case *stored,
                           const wm_probe_tables *probes) {
    WM_TRY(wm_stored_case_write(file, stored));
    return wm_results_write_probes(file, probes);
}

wm_status wm_results_write(const char *path, const wm_stored_case *stored, const wm_probe_tables *probes) {
    wm_output_file file;
    const wm_status status = wm_output_file_create(NULL, path, &wm_results_format, &file);
    WM_TRY(wm_output_file_close(&file, status == WM_OK ? fill_file(&file, stored, probes) : status));
    return wm_file_publish(path);
}
