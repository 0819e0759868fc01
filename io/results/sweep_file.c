#include "io/results/sweep_file.h"

#include "io/results/results.h"

#include <string.h>

const wm_hdf5_format wm_sweep_format = {.name = "sweep", .version = 1};

static wm_path item(const char *group, const char *name) {
    return wm_path_print("%s/%s", group, name);
}

static wm_status write_parameter(wm_output_file *file, const wm_sweep_parameter *parameter, size_t runs) {
    const wm_path path = item("parameters", parameter->name);
    const int64_t axis = (int64_t)parameter->axis;
    WM_TRY(wm_output_texts(file, item("settings", parameter->name).text, parameter->settings, runs));
    WM_TRY(parameter->values
               ? wm_output_values(file, path.text, WM_F64, runs, parameter->values, parameter->unit)
               : wm_output_texts(file, path.text, parameter->settings, runs));
    WM_TRY(wm_output_text_attribute(file, path.text, "method", parameter->method));
    WM_TRY(wm_output_text_attribute(file, path.text, "scale", parameter->is_logarithmic ? "log" : "linear"));
    return wm_output_attribute(file, path.text, "axis", WM_I64, 0, &axis);
}

static wm_status write_result(wm_output_file *file, const wm_sweep_table *table,
                              const wm_sweep_result *result) {
    const wm_path path = item("collect", result->name);
    WM_TRY(wm_output_values(file, path.text, WM_F64, table->run_count, result->values, result->unit));
    WM_TRY(wm_output_text_attribute(file, path.text, "expression", result->expression));
    if (table->series_count == 0)
        return WM_OK;
    WM_TRY(wm_output_values(file, item("convergence/order", result->name).text, WM_F64, table->series_count,
                            result->order, "1"));
    return wm_output_values(file, item("convergence/extrapolated", result->name).text, WM_F64,
                            table->series_count, result->extrapolated, result->unit);
}

// HDF5 lists a group's members by name, so their order is stored too.
static wm_status write_columns(wm_output_file *file, const wm_sweep_table *table) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    const char **names = NULL;
    WM_TAKE(&scratch, names, table->parameter_count + table->result_count);
    for (size_t index = 0; index < table->parameter_count; index++) {
        names[index] = table->parameters[index].name;
        WM_TRY(write_parameter(file, &table->parameters[index], table->run_count));
    }
    WM_TRY(wm_output_texts(file, "parameter_names", names, table->parameter_count));
    WM_TRY(wm_output_group(file, "collect"));
    for (size_t index = 0; index < table->result_count; index++) {
        names[index] = table->results[index].name;
        WM_TRY(write_result(file, table, &table->results[index]));
    }
    return wm_output_texts(file, "collect_names", names, table->result_count);
}

static wm_status write_runs(wm_output_file *file, const wm_sweep_table *table) {
    const size_t runs = table->run_count;
    WM_TRY(wm_output_values(file, "shape", WM_I64, table->axis_count, table->shape, NULL));
    WM_TRY(wm_output_texts(file, "runs/status", table->status, runs));
    WM_TRY(wm_output_texts(file, "runs/reason", table->reason, runs));
    WM_TRY(wm_output_texts(file, "runs/warnings", table->warnings, runs));
    WM_TRY(wm_output_values(file, "runs/steps", WM_F64, runs, table->steps, "1"));
    WM_TRY(wm_output_values(file, "runs/setup_seconds", WM_F64, runs, table->setup_seconds, "s"));
    WM_TRY(wm_output_values(file, "runs/step_seconds", WM_F64, runs, table->step_seconds, "s"));
    WM_TRY(wm_output_values(file, "runs/output_seconds", WM_F64, runs, table->output_seconds, "s"));
    if (table->series_count == 0)
        return WM_OK;
    WM_TRY(wm_output_values(file, "convergence/spacing", WM_F64, runs, table->spacing, table->spacing_unit));
    return wm_output_values(file, "convergence/finest_run", WM_I64, table->series_count, table->finest_run,
                            NULL);
}

static wm_status fill_file(wm_output_file *file, const wm_sweep_table *table) {
    WM_TRY(wm_output_text(file, "title", table->title, strlen(table->title)));
    WM_TRY(wm_output_text_attribute(file, "/", "fingerprint", table->fingerprint));
    WM_TRY(wm_stored_case_write(file, &table->stored));
    WM_TRY(write_runs(file, table));
    WM_TRY(write_columns(file, table));
    return wm_results_write_probes(file, &table->probes);
}

wm_status wm_sweep_file_write(const char *path, const wm_sweep_table *table) {
    wm_output_file file;
    const wm_status status = wm_output_file_create(NULL, path, &wm_sweep_format, &file);
    WM_TRY(wm_output_file_close(&file, status == WM_OK ? fill_file(&file, table) : status));
    return wm_file_publish(path);
}

void wm_sweep_table_free(wm_sweep_table *table) {
    wm_probe_tables_free(&table->probes);
    wm_arena_free(&table->arena);
    *table = (wm_sweep_table){0};
}

wm_status wm_sweep_joined_probe(wm_probe_tables *tables, const wm_probe_table *probe,
                                wm_probe_table **joined) {
    *joined = wm_probe_tables_find(tables, probe->name, strlen(probe->name));
    if (*joined)
        return WM_OK;
    wm_probe_column *columns = NULL;
    WM_TAKE(&tables->arena, columns, probe->column_count + 1);
    columns[0] = (wm_probe_column){WM_RUN_COLUMN, "1"};
    memcpy(columns + 1, probe->columns, probe->column_count * sizeof *columns);
    WM_TRY(wm_probe_tables_add(tables, probe->name, columns, probe->column_count + 1, joined));
    (*joined)->kind = probe->kind;
    (*joined)->repeated = probe->repeated;
    return WM_OK;
}

wm_sweep_warnings wm_sweep_list_warnings(const wm_sweep_table *table, size_t first, size_t stride) {
    wm_sweep_warnings found = {0};
    for (size_t run = first; run < table->run_count; run += stride)
        for (const char *line = table->warnings[run]; *(line += strspn(line, "\n"));
             line += strcspn(line, "\n")) {
            const int length = (int)strcspn(line, "\n");
            size_t place = 0;
            while (place < found.count && (found.items[place].length != length ||
                                           strncmp(found.items[place].line, line, length) != 0))
                place++;
            if (place == found.count && place < WM_MOST_SWEEP_WARNINGS)
                found.items[found.count++] = (struct wm_sweep_warning){line, length, run, 0};
            else
                ++*(place < found.count ? &found.items[place].repeats : &found.left_out);
        }
    return found;
}
