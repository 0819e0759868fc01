#include "io/post/describe.h"

#include "io/files/run_names.h"
#include "io/formats/summary.h"
#include "io/post/batches.h"
#include "io/post/source.h"
#include "io/results/results.h"
#include "io/results/results_file.h"

#include <math.h>
#include <string.h>

enum { MOST_ITEMS = 500 };

typedef struct statistics {
    double least, greatest, sum;
    uint64_t count, others; // of finite values, and of the rest
} statistics;

static void count_value(statistics *seen, double value) {
    if (!isfinite(value)) {
        seen->others++;
        return;
    }
    seen->least = seen->count == 0 || value < seen->least ? value : seen->least;
    seen->greatest = seen->count == 0 || value > seen->greatest ? value : seen->greatest;
    seen->sum += value;
    seen->count++;
}

static void print_heading(const char *first, const char *note, wm_text *text) {
    wm_text_print(text, "\n%-26s %-8s %13s %13s %13s%s\n", first, "unit", "min", "max", "mean", note);
}

static void print_column(const char *name, const char *unit, const statistics *seen, wm_text *text) {
    wm_text_print(text, "  %-24s %-8s", name, unit);
    if (seen->count > 0)
        wm_text_print(text, " %13.6g %13.6g %13.6g", seen->least, seen->greatest,
                      seen->sum / (double)seen->count);
    if (seen->others > 0)
        wm_text_print(text, "  (%" PRIu64 " not finite)", seen->others);
    wm_text_print(text, "\n");
}

static wm_status describe_probes(const char *path, wm_text *text) {
    WM_SCOPED(wm_probe_tables_free) wm_probe_tables tables = {0};
    WM_TRY(wm_results_read_probes(path, NULL, &tables));
    for (size_t index = 0; index < tables.list.count; index++) {
        const wm_probe_table *table = tables.list.items[index];
        print_heading(wm_path_print("probe %s, %zu rows", table->name, wm_probe_table_rows(table)).text,
                      wm_path_print("  (%s%s)", wm_table_kind_names[table->kind],
                                    table->repeated ? " in each solve" : "")
                          .text,
                      text);
        for (size_t column = 0; column < table->column_count; column++) {
            statistics seen = {0};
            for (size_t at = column; at < table->values.count; at += table->column_count)
                count_value(&seen, table->values.items[at]);
            print_column(table->columns[column].name, table->columns[column].unit, &seen, text);
        }
    }
    return WM_OK;
}

static wm_status count_batch(void *context, const wm_batch *batch) {
    statistics *seen = context;
    for (size_t row = 0; row < batch->count; row++)
        for (size_t column = 0; column < batch->width; column++)
            count_value(&seen[column], batch->rows[row * batch->width + column]);
    return WM_OK;
}

static wm_status describe_snapshot(const char *path, wm_text *text) {
    WM_SCOPED(wm_selection_close) wm_selection selection = {0};
    WM_TRY(wm_selection_open(path, &(wm_selection_request){0}, &selection));
    const wm_snapshot_file *snapshot = &selection.snapshot;
    const int dimensions = snapshot->space.dimensions;
    statistics seen[3 + WM_MAX_COLUMNS] = {0};
    WM_TRY(wm_batches_visit(&selection, 1, count_batch, seen));
    wm_text_print(text, "%s: step %.0f, t = %g s\n", wm_path_name(snapshot->input.path.text), snapshot->step,
                  snapshot->time);
    for (int axis = 0; axis < (snapshot->is_image ? dimensions : 1); axis++)
        wm_text_print(text, "%s%" PRIu64, axis > 0 ? " x " : "", snapshot->size[axis]);
    wm_text_print(text, " %s in %d-D, spacing %g m\n", snapshot->is_image ? "grid points" : "particles",
                  dimensions, snapshot->is_image ? snapshot->interval[0] : snapshot->space.spacing);
    print_heading("columns", "", text);
    for (int axis = 0; axis < dimensions; axis++)
        print_column((char[]){"xyz"[axis], '\0'}, "m", &seen[axis], text);
    for (size_t column = 0; column < selection.column_count; column++)
        print_column(selection.columns[column].name, selection.columns[column].unit, &seen[3 + column], text);
    return WM_OK;
}

static wm_status describe_sequence(const char *source, bool *found, wm_text *text) {
    WM_SCOPED(wm_sequence_free) wm_sequence snapshots = {0};
    WM_TRY(wm_sequence_open(source, &snapshots));
    if (snapshots.entries.count == 0)
        return WM_OK;
    const wm_sequence_entry *first = snapshots.entries.items, *last = first + snapshots.entries.count - 1;
    wm_text_print(text, "%s%zu snapshots from t = %g to %g s; the last is ", *found ? "\n" : "",
                  snapshots.entries.count, first->time, last->time);
    *found = true;
    return describe_snapshot(last->path, text);
}

typedef struct listing {
    const wm_input_hdf5 *file;
    wm_text *text;
    size_t count;
} listing;

static herr_t list_item(hid_t group, const char *name, const H5L_info_t *link, void *context) {
    listing *list = context;
    WM_SCOPED(wm_hdf5_release)
    const hid_t dataset = link->type == H5L_TYPE_HARD ? H5Dopen2(group, name, H5P_DEFAULT) : H5I_INVALID_HID;
    if (dataset >= 0 && list->count++ < MOST_ITEMS) {
        WM_SCOPED(wm_hdf5_release) const hid_t space = H5Dget_space(dataset);
        WM_SCOPED(wm_hdf5_release) const hid_t type = H5Dget_type(dataset);
        const H5T_class_t kind = H5Tget_class(type);
        hsize_t size[H5S_MAX_RANK] = {1};
        const int rank = H5Sget_simple_extent_dims(space, size, NULL);
        char unit[64];
        wm_input_text_attribute(list->file, name, "units", unit, sizeof unit);
        wm_text_print(
            list->text, "  %-40s %-8s %-8s ", name, unit,
            kind == H5T_STRING
                ? "text"
                : wm_path_print("%s%zu", kind == H5T_FLOAT ? "float" : "int", 8 * H5Tget_size(type)).text);
        for (int axis = 0; axis < WM_MAX(rank, 1); axis++)
            wm_text_print(list->text, "%s%" PRIu64, axis > 0 ? " x " : "", (uint64_t)size[axis]);
        wm_text_print(list->text, "\n");
    }
    return 0;
}

static wm_status describe_file(const char *path, wm_text *text) {
    WM_SCOPED(wm_input_close) wm_input_hdf5 file = {0};
    WM_TRY(wm_input_open(path, NULL, &file));
    char format[64];
    double version;
    if (!wm_input_text_attribute(&file, "/", WM_FORMAT_ATTRIBUTE, format, sizeof format) ||
        !wm_input_number_attribute(&file, "/", WM_FORMAT_VERSION_ATTRIBUTE, 1, &version))
        return wm_refuse("%s is not a Wavemote file", path);
    wm_text_print(text, "Wavemote %s file, version %g\n", format, version);
    if (strcmp(format, wm_snapshot_format.name) == 0)
        return describe_snapshot(path, text);
    if (strcmp(format, wm_results_format.name) == 0)
        return describe_probes(path, text);
    listing list = {&file, text, 0};
    wm_text_print(text, "\n%-42s %-8s %-8s %s\n", "datasets", "unit", "type", "size");
    if (H5Lvisit(file.id, H5_INDEX_NAME, H5_ITER_INC, list_item, &list) < 0)
        return wm_refuse("%s is damaged: its datasets cannot be listed", path);
    if (list.count > MOST_ITEMS)
        wm_text_print(text, "  and %zu more\n", list.count - MOST_ITEMS);
    return WM_OK;
}

static wm_status describe_folder(const char *folder, wm_text *text) {
    static const char *const keys[] = {"title",          "status", "reason",          "steps",
                                       "time",           "ranks",  "fluid_particles", "wall_particles",
                                       "lost_particles", "cells",  "step_seconds"};
    const wm_path summary = wm_path_print("%s/" WM_SUMMARY_NAME, folder),
                  sweep = wm_path_print("%s/" WM_SWEEP_FILE_NAME, folder),
                  results = wm_source_results(folder);
    if (wm_path_exists(sweep.text))
        return describe_file(sweep.text, text);
    bool found = false;
    for (size_t index = 0; index < WM_COUNT(keys); index++) {
        char value[512];
        if (wm_summary_read(summary.text, keys[index], value, sizeof value) == WM_OK) {
            wm_text_print(text, "%-16s %s\n", keys[index], value);
            found = true;
        }
    }
    if (wm_path_exists(results.text)) {
        WM_TRY(describe_probes(results.text, text));
        found = true;
    }
    WM_TRY(describe_sequence(folder, &found, text));
    wm_path fields;
    WM_TRY(wm_source_find_second_series(folder, &fields) ? describe_sequence(fields.text, &found, text)
                                                         : WM_OK);
    return found ? WM_OK : wm_refuse("%s holds no results", folder);
}

wm_status wm_describe(const char *source, wm_text *text) {
    WM_TRY(wm_source_check(source));
    const size_t start = text->length;
    WM_TRY(wm_path_is_folder(source)               ? describe_folder(source, text)
           : wm_path_has_ending(source, ".series") ? describe_sequence(source, &(bool){false}, text)
                                                   : describe_file(source, text));
    // Names come from files, and must not steer the terminal.
    for (size_t index = start; index < text->length; index++)
        if ((unsigned char)text->characters[index] < ' ' && text->characters[index] != '\n')
            text->characters[index] = '?';
    return WM_OK;
}
