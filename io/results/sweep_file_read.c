// Reads sweep.h5 back.
#include "io/results/results_file.h"
#include "io/results/sweep_file.h"

#include <string.h>

typedef struct source {
    wm_input_hdf5 *file;
    wm_sweep_table *table;
} source;

static wm_status read_attribute(source *from, const char *object, const char *name, const char **text) {
    char value[WM_MESSAGE_SIZE] = "";
    wm_input_text_attribute(from->file, object, name, value, sizeof value);
    WM_TRY_MEMORY(*text = wm_arena_print(&from->table->arena, "%s", value));
    return WM_OK;
}

static wm_status read_numbers(source *from, const char *path, size_t count, double **values) {
    WM_TAKE(&from->table->arena, *values, count);
    return from->file->reader.values(&from->file->reader, path, WM_F64, count, *values);
}

static wm_status read_integers(source *from, const char *path, size_t *count, int64_t **values) {
    uint64_t length = 0;
    WM_TRY(from->file->reader.length(&from->file->reader, path, &length));
    *count = length;
    WM_TAKE(&from->table->arena, *values, length);
    return from->file->reader.values(&from->file->reader, path, WM_I64, length, *values);
}

static wm_status refuse_misfit(const source *from, const char *path) {
    return wm_refuse("'%s' in %s does not fit the sweep's runs", path, from->file->path.text);
}

static wm_status read_run_texts(source *from, const char *path, const char ***items) {
    wm_texts texts;
    WM_TRY(wm_input_texts(from->file, path, &from->table->arena, &texts));
    *items = texts.items;
    return texts.count == from->table->run_count ? WM_OK : refuse_misfit(from, path);
}

static wm_status read_shape(source *from) {
    wm_sweep_table *table = from->table;
    int64_t *shape = NULL;
    WM_TRY(read_integers(from, "shape", &table->axis_count, &shape));
    table->shape = shape;
    table->run_count = 1;
    for (size_t axis = 0; axis < table->axis_count; axis++) {
        if (shape[axis] < 1 || (size_t)shape[axis] > INT32_MAX / table->run_count)
            return refuse_misfit(from, "shape");
        table->run_count *= (size_t)shape[axis];
    }
    return WM_OK;
}

static wm_status read_runs(source *from) {
    wm_sweep_table *table = from->table;
    WM_TRY(read_shape(from));
    WM_TRY(read_run_texts(from, "runs/status", &table->status));
    WM_TRY(read_run_texts(from, "runs/reason", &table->reason));
    WM_TRY(read_run_texts(from, "runs/warnings", &table->warnings));
    WM_TRY(read_numbers(from, "runs/steps", table->run_count, &table->steps));
    WM_TRY(read_numbers(from, "runs/setup_seconds", table->run_count, &table->setup_seconds));
    WM_TRY(read_numbers(from, "runs/step_seconds", table->run_count, &table->step_seconds));
    WM_TRY(read_numbers(from, "runs/output_seconds", table->run_count, &table->output_seconds));
    if (!wm_input_has(from->file, "convergence"))
        return WM_OK;
    WM_TRY(read_integers(from, "convergence/finest_run", &table->series_count, &table->finest_run));
    for (size_t series = 0; series < table->series_count; series++)
        if ((size_t)table->finest_run[series] >= table->run_count)
            return refuse_misfit(from, "convergence/finest_run");
    WM_TRY(read_attribute(from, "convergence/spacing", "units", &table->spacing_unit));
    return read_numbers(from, "convergence/spacing", table->run_count, &table->spacing);
}

static wm_status read_axis(source *from, const char *path, size_t *axis) {
    int64_t value = -1;
    WM_SCOPED(wm_hdf5_release)
    const hid_t attribute = H5Aopen_by_name(from->file->id, path, "axis", H5P_DEFAULT, H5P_DEFAULT);
    const bool found = attribute >= 0 && H5Aget_storage_size(attribute) == sizeof value &&
                       H5Aread(attribute, H5T_NATIVE_INT64, &value) >= 0;
    *axis = (size_t)value;
    return found && *axis < from->table->axis_count ? WM_OK : refuse_misfit(from, path);
}

static wm_status read_parameter(source *from, wm_sweep_parameter *parameter) {
    const wm_path path = wm_path_print("parameters/%s", parameter->name);
    const char *scale = NULL;
    WM_TRY(read_run_texts(from, wm_path_print("settings/%s", parameter->name).text, &parameter->settings));
    WM_TRY(read_attribute(from, path.text, "method", &parameter->method));
    WM_TRY(read_attribute(from, path.text, "units", &parameter->unit));
    WM_TRY(read_attribute(from, path.text, "scale", &scale));
    parameter->is_logarithmic = strcmp(scale, "log") == 0;
    WM_TRY(read_axis(from, path.text, &parameter->axis));
    return parameter->unit[0] ? read_numbers(from, path.text, from->table->run_count, &parameter->values)
                              : WM_OK;
}

static wm_status read_result(source *from, wm_sweep_result *result) {
    const size_t series = from->table->series_count;
    const wm_path path = wm_path_print("collect/%s", result->name);
    WM_TRY(read_numbers(from, path.text, from->table->run_count, &result->values));
    WM_TRY(read_attribute(from, path.text, "units", &result->unit));
    WM_TRY(read_attribute(from, path.text, "expression", &result->expression));
    if (series == 0)
        return WM_OK;
    WM_TRY(
        read_numbers(from, wm_path_print("convergence/order/%s", result->name).text, series, &result->order));
    return read_numbers(from, wm_path_print("convergence/extrapolated/%s", result->name).text, series,
                        &result->extrapolated);
}

wm_status wm_sweep_file_read(const char *path, wm_sweep_table *table) {
    *table = (wm_sweep_table){0};
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    WM_TRY(wm_input_open(path, &wm_sweep_format, &file));
    source from = {&file, table};
    wm_texts parameters, results;
    size_t length = 0;
    WM_TRY(wm_input_bytes(&file, "title", &table->arena, &table->title, &length));
    WM_TRY(read_attribute(&from, "/", "fingerprint", &table->fingerprint));
    WM_TRY(wm_stored_case_read(&file, &table->arena, &table->stored));
    WM_TRY(read_runs(&from));
    WM_TRY(wm_input_texts(&file, "parameter_names", &table->arena, &parameters));
    WM_TRY(wm_input_texts(&file, "collect_names", &table->arena, &results));
    WM_TAKE(&table->arena, table->parameters, table->parameter_count = parameters.count);
    WM_TAKE(&table->arena, table->results, table->result_count = results.count);
    for (size_t index = 0; index < parameters.count; index++) {
        table->parameters[index].name = parameters.items[index];
        WM_TRY(read_parameter(&from, &table->parameters[index]));
    }
    for (size_t index = 0; index < results.count; index++) {
        table->results[index].name = results.items[index];
        WM_TRY(read_result(&from, &table->results[index]));
    }
    return wm_results_read_probes_in(&file, NULL, true, &table->probes);
}
