#include "io/results/optimization.h"

#include "io/csv/probe_csv.h"
#include "io/files/export_file.h"
#include "io/files/run_names.h"
#include "io/results/own_files.h"
#include "io/results/results.h"
#include "io/results/results_file.h"

#include <fnmatch.h>
#include <math.h>
#include <unistd.h>

#define ITERATION_PATTERN "[0-9][0-9][0-9][0-9][0-9][0-9].h5"

static const wm_hdf5_format optimization_format = {"optimization", 1, false},
                            iteration_format = {"iteration", 1, true};

static wm_path path_in(const char *folder) {
    return wm_path_print("%s/" WM_OPTIMIZATION_NAME, folder);
}

bool wm_folder_has_optimization(const char *folder) {
    return wm_path_exists(path_in(folder).text);
}

wm_status wm_optimization_begin(const wm_case *description, const char *unit, wm_optimization *record) {
    const wm_probe_column columns[WM_HISTORY_COLUMNS] = {
        {"iteration", "1"}, {"objective", unit}, {"stage", "1"}, {"grey", "1"}, {"seconds", "s"}};
    wm_probe_table *table = NULL;
    *record = (wm_optimization){.stored = wm_stored_case_of(description), .status = "running", .score = NAN};
    return wm_probe_tables_add(&record->tables, "history", columns, WM_HISTORY_COLUMNS, &table);
}

static wm_status fill_record(wm_output_file *file, const wm_optimization *record) {
    WM_TRY(wm_output_text_attribute(file, "/", "status", record->status));
    WM_TRY(wm_output_text_attribute(file, "/", "reason", record->reason));
    WM_TRY(wm_output_attribute(file, "/", "score", WM_F64, 0, &record->score));
    WM_TRY(wm_stored_case_write(file, &record->stored));
    WM_TRY(wm_output_values(file, "frames", WM_U8, record->frames.count, record->frames.items, NULL));
    return wm_results_write_probes(file, &record->tables);
}

wm_status wm_optimization_write(const char *folder, const wm_optimization *record) {
    const wm_path path = path_in(folder);
    wm_output_file file;
    const wm_status status = wm_output_file_create(NULL, path.text, &optimization_format, &file);
    WM_TRY(wm_output_file_close(&file, status == WM_OK ? fill_record(&file, record) : status));
    return wm_file_publish(path.text);
}

static wm_status print_history(FILE *stream, void *table) {
    wm_probe_csv_print(stream, table);
    return WM_OK;
}

wm_status wm_optimization_export(const char *folder, const wm_optimization *record) {
    return wm_export_file_produce(wm_path_print("%s/" WM_HISTORY_NAME, folder).text, print_history,
                                  record->tables.list.items[0]);
}

wm_status wm_optimization_read(const char *folder, wm_optimization *record) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    const char *frames = NULL;
    size_t count = 0;
    *record = (wm_optimization){0};
    WM_TRY(wm_input_open(path_in(folder).text, &optimization_format, &file));
    if (!wm_input_text_attribute(&file, "/", "status", record->status, sizeof record->status) ||
        !wm_input_text_attribute(&file, "/", "reason", record->reason, sizeof record->reason) ||
        !wm_input_number_attribute(&file, "/", "score", 1, &record->score))
        return wm_refuse("%s has no status", file.path.text);
    WM_TRY(wm_stored_case_read(&file, &record->arena, &record->stored));
    WM_TRY(wm_input_bytes(&file, "frames", &record->arena, &frames, &count));
    WM_RESERVE(&record->frames, count + 1);
    memcpy(record->frames.items, frames, count);
    record->frames.count = count;
    return wm_results_read_probes_in(&file, "history", false, &record->tables);
}

wm_case_request wm_optimization_case(const wm_optimization *record) {
    const wm_stored_case *stored = &record->stored;
    return (wm_case_request){.overrides = stored->overrides,
                             .override_count = stored->override_count,
                             .files = stored->files,
                             .file_count = stored->file_count};
}

void wm_optimization_free(wm_optimization *record) {
    wm_probe_tables_free(&record->tables);
    free(record->frames.items);
    wm_arena_free(&record->arena);
    *record = (wm_optimization){0};
}

static wm_path iteration_path(const char *folder, size_t number) {
    return wm_path_print("%s/" WM_ITERATIONS_NAME "/%06zu.h5", folder, number);
}

static wm_status fill_iteration(wm_output_file *file, const wm_iteration *iteration) {
    WM_TRY(wm_output_values(file, "fingerprint", WM_U64, 1, &iteration->fingerprint, NULL));
    WM_TRY(wm_output_values(file, "numbers", WM_F64, iteration->number_count, iteration->numbers, NULL));
    return wm_output_values(file, "gradient", WM_F32, iteration->pixel_count, iteration->gradient, NULL);
}

wm_status wm_iteration_write(const char *folder, size_t number, const wm_iteration *iteration) {
    const wm_path path = iteration_path(folder, number);
    WM_TRY(wm_folder_make(wm_path_parent(path.text).text));
    WM_TRY(wm_require_replaceable(path.text));
    wm_output_file file;
    const wm_status status = wm_output_file_create(NULL, path.text, &iteration_format, &file);
    WM_TRY(wm_output_file_close(&file, status == WM_OK ? fill_iteration(&file, iteration) : status));
    WM_TRY(wm_file_publish(path.text));
    return wm_file_sync(wm_path_parent(path.text).text);
}

bool wm_iteration_read(const char *folder, size_t number, const wm_iteration *iteration) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    wm_reader *reader = &file.reader;
    uint64_t fingerprint = 0;
    return wm_input_open(iteration_path(folder, number).text, &iteration_format, &file) == WM_OK &&
           reader->values(reader, "fingerprint", WM_U64, 1, &fingerprint) == WM_OK &&
           fingerprint == iteration->fingerprint &&
           reader->values(reader, "numbers", WM_F64, iteration->number_count, iteration->numbers) == WM_OK &&
           reader->values(reader, "gradient", WM_F32, iteration->pixel_count, iteration->gradient) == WM_OK;
}

static wm_status remove_iteration(void *context, const char *folder, const char *name) {
    const wm_path path = wm_path_print("%s/%s", folder, name);
    (void)context;
    return fnmatch(ITERATION_PATTERN, name, 0) == 0 && wm_file_is_ours(path.text) ? wm_file_remove(path.text)
                                                                                  : WM_OK;
}

wm_status wm_iterations_remove(const char *folder) {
    const wm_path path = wm_path_print("%s/" WM_ITERATIONS_NAME, folder);
    WM_TRY(wm_folder_remove_partials(path.text, ITERATION_PATTERN));
    WM_TRY(wm_folder_visit(path.text, remove_iteration, NULL));
    // It stays if it holds anything else.
    rmdir(path.text);
    return WM_OK;
}
