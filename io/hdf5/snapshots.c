#include "io/hdf5/snapshots.h"

#include "io/formats/json.h"
#include "io/formats/run_names.h"
#include "io/hdf5/snapshot_space.h"
#include "io/hdf5/vtkhdf.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SAVED_GROUP "run/snapshots"

const wm_hdf5_format wm_snapshot_format = {.name = "snapshot", .version = 1};

static bool is_first(const wm_snapshots *snapshots) {
    return wm_ranks_self(snapshots->ranks) == 0;
}

static wm_path file_path(const char *folder, const char *stem, size_t index) {
    return wm_path_print("%s/%s_%06zu.hdf", folder, stem, index);
}

static wm_path next_path(const wm_snapshots *snapshots, const wm_snapshot_series *series) {
    return file_path(snapshots->folder.text, series->stem, series->times.count);
}

static void print_index(FILE *stream, const void *content) {
    const wm_snapshot_series *series = content;
    fputs("{\n  \"file-series-version\": \"1.0\",\n  \"files\": [", stream);
    for (size_t index = 0; index < series->times.count; index++) {
        const wm_path path = file_path("", series->stem, index);
        fprintf(stream, "%s\n    {\"name\": ", index > 0 ? "," : "");
        wm_json_print_string(stream, wm_path_name(path.text));
        fputs(", \"time\": ", stream);
        wm_json_print_number(stream, series->times.items[index]);
        fputc('}', stream);
    }
    fputs("\n  ]\n}\n", stream);
}

static wm_status write_index(const wm_snapshots *snapshots, const wm_snapshot_series *series) {
    const wm_path path = wm_path_print("%s/%s" WM_SERIES_ENDING, snapshots->folder.text, series->stem);
    WM_TRY(wm_folder_make(snapshots->folder.text));
    return wm_file_print(path.text, print_index, series);
}

static wm_snapshot_series *find_series(wm_snapshots *snapshots, const char *stem) {
    for (size_t index = 0; index < snapshots->series_count; index++)
        if (strcmp(snapshots->series[index].stem, stem) == 0)
            return &snapshots->series[index];
    return NULL;
}

static wm_status add_series(wm_snapshots *snapshots, const char *stem, wm_snapshot_series **series) {
    if (snapshots->series_count == WM_MAX_SNAPSHOT_STEMS || strlen(stem) >= WM_STEM_SIZE || strchr(stem, '/'))
        return wm_fail("cannot keep snapshots named '%s'", stem);
    *series = &snapshots->series[snapshots->series_count++];
    snprintf((*series)->stem, WM_STEM_SIZE, "%s", stem);
    return WM_OK;
}

static void drop_pending(const wm_snapshots *snapshots, wm_snapshot_series *series) {
    const wm_path path = next_path(snapshots, series), partial = wm_path_partial(path.text);
    wm_deferred_write_free(&series->job);
    if (series->pending && is_first(snapshots))
        unlink(partial.text);
    series->pending = false;
}

// If another failure interrupts it, the file stays pending on all ranks, and a later flush can still keep it.
static wm_status publish(wm_snapshots *snapshots, wm_snapshot_series *series) {
    if (!series->pending)
        return WM_OK;
    const wm_path path = next_path(snapshots, series);
    int32_t error = wm_deferred_write_wait(&series->job);
    WM_TRY(wm_ranks_reduce(snapshots->ranks, &error, 1, WM_I32, WM_MAXIMUM));
    if (error != 0) {
        drop_pending(snapshots, series);
        errno = error;
        return wm_fail_file("write", path.text);
    }
    series->pending = false;
    wm_deferred_write_free(&series->job);
    WM_TRY(is_first(snapshots) ? wm_file_publish(path.text) : WM_OK);
    WM_APPEND(&series->times, series->pending_time);
    return is_first(snapshots) ? write_index(snapshots, series) : WM_OK;
}

typedef struct contents {
    const wm_rows *rows; // or an image
    const double *origin, *spacing;
    const wm_array *fields;
    size_t field_count;
} contents;

static wm_status fill_file(const wm_snapshots *snapshots, const contents *what, wm_output_file *file) {
    WM_TRY(wm_output_attribute(file, "/", "time", WM_F64, 0, &snapshots->clock->time));
    WM_TRY(wm_output_attribute(file, "/", "step", WM_I64, 0, &snapshots->clock->step));
    WM_TRY(snapshots->description ? wm_snapshot_space_write(file, snapshots->description, what->rows != NULL)
                                  : WM_OK);
    return what->rows ? wm_vtkhdf_particles(file, what->rows)
                      : wm_vtkhdf_image(file, what->origin, what->spacing, what->fields, what->field_count);
}

static wm_status write_snapshot(wm_snapshots *snapshots, const char *stem, const contents *what) {
    wm_snapshot_series *series = find_series(snapshots, stem);
    if (!series) {
        WM_TRY(add_series(snapshots, stem, &series));
        // The index comes first, because it marks the files of this stem as ours.
        WM_TRY(is_first(snapshots) ? write_index(snapshots, series) : WM_OK);
    }
    WM_TRY(publish(snapshots, series));
    size_t room = snapshots->staging_bytes;
    for (size_t index = 0; index < snapshots->series_count; index++)
        room -= WM_MIN(room, wm_deferred_write_bytes(&snapshots->series[index].job));

    const wm_path path = next_path(snapshots, series), partial = wm_path_partial(path.text);
    wm_output_file file;
    wm_status status = wm_output_file_create(snapshots->ranks, path.text, &wm_snapshot_format, &file);
    file.deferred = &series->job;
    file.deferred_limit = room;
    status = wm_output_file_close(&file, status == WM_OK ? fill_file(snapshots, what, &file) : status);
    series->pending = status == WM_OK;
    series->pending_time = snapshots->clock->time;
    if (status == WM_OK)
        wm_deferred_write_start(&series->job, partial.text);
    else
        drop_pending(snapshots, series);
    return status;
}

static wm_status write_particles(wm_snapshot_writer *writer, const char *name, const wm_rows *rows) {
    return write_snapshot((wm_snapshots *)writer, name, &(contents){.rows = rows});
}

static wm_status write_image(wm_snapshot_writer *writer, const char *name, const double origin[3],
                             const double spacing[3], const wm_array *fields, size_t field_count) {
    return write_snapshot((wm_snapshots *)writer, name,
                          &(contents){NULL, origin, spacing, fields, field_count});
}

void wm_snapshots_open(wm_ranks *ranks, const char *folder, const wm_clock *clock, wm_snapshots *snapshots) {
    *snapshots = (wm_snapshots){.writer = {write_particles, write_image},
                                .ranks = ranks,
                                .clock = clock,
                                .folder = wm_path_print("%s", folder),
                                .staging_bytes = WM_SNAPSHOT_STAGING_BYTES};
}

void wm_snapshots_close(wm_snapshots *snapshots) {
    for (size_t index = 0; index < snapshots->series_count; index++) {
        drop_pending(snapshots, &snapshots->series[index]);
        free(snapshots->series[index].times.items);
    }
    *snapshots = (wm_snapshots){0};
}

bool wm_snapshots_are_busy(const wm_snapshots *snapshots) {
    for (size_t index = 0; index < snapshots->series_count; index++)
        if (!wm_deferred_write_is_done(&snapshots->series[index].job))
            return true;
    return false;
}

wm_status wm_snapshots_flush(wm_snapshots *snapshots) {
    for (size_t index = 0; index < snapshots->series_count; index++)
        WM_TRY(publish(snapshots, &snapshots->series[index]));
    return WM_OK;
}

wm_status wm_snapshots_save(const wm_snapshots *snapshots, wm_output_file *file) {
    for (size_t index = 0; index < snapshots->series_count; index++) {
        const wm_snapshot_series *series = &snapshots->series[index];
        const wm_path name = wm_path_print(SAVED_GROUP "/%s", series->stem);
        WM_TRY(wm_output_values(file, name.text, WM_F64, series->times.count, series->times.items, "s"));
    }
    return WM_OK;
}

static wm_status restore_series(wm_snapshots *snapshots, wm_reader *reader, const char *stem) {
    const wm_path name = wm_path_print(SAVED_GROUP "/%s", stem);
    wm_snapshot_series *series;
    uint64_t count = 0;
    WM_TRY(add_series(snapshots, stem, &series));
    WM_TRY(reader->length(reader, name.text, &count));
    WM_RESERVE(&series->times, count);
    series->times.count = count;
    return reader->values(reader, name.text, WM_F64, count, series->times.items);
}

wm_status wm_snapshots_restore(wm_snapshots *snapshots, wm_input_hdf5 *file) {
    wm_arena arena = {0};
    wm_texts stems = {0};
    wm_status status =
        wm_input_has(file, SAVED_GROUP) ? wm_input_members(file, SAVED_GROUP, &arena, &stems) : WM_OK;
    for (size_t index = 0; status == WM_OK && index < stems.count; index++)
        status = restore_series(snapshots, &file->reader, stems.items[index]);
    wm_arena_free(&arena);
    return status;
}

typedef struct pruning {
    const char *stem;
    size_t kept;
} pruning;

static wm_status prune_file(void *context, const char *folder, const char *name) {
    const pruning *rule = context;
    const char *separator = strrchr(name, '_');
    const size_t index = separator ? strtoull(separator + 1, NULL, 10) : 0;
    const wm_path whole = file_path(folder, rule->stem, index);
    return index >= rule->kept && strcmp(name, wm_path_name(whole.text)) == 0 ? wm_file_remove(whole.text)
                                                                              : WM_OK;
}

static wm_status prune_series(void *context, const char *folder, const char *name) {
    const size_t length = strlen(name), stem_length = length - strlen(WM_SERIES_ENDING);
    if (length <= strlen(WM_SERIES_ENDING) || strcmp(name + stem_length, WM_SERIES_ENDING) != 0)
        return WM_OK;
    const wm_path stem = wm_path_print("%.*s", (int)stem_length, name);
    const wm_path index = wm_path_print("%s/%s", folder, name);
    const wm_snapshot_series *series = find_series(context, stem.text);
    WM_TRY(wm_folder_visit(folder, prune_file, &(pruning){stem.text, series ? series->times.count : 0}));
    return series ? WM_OK : wm_file_remove(index.text);
}

wm_status wm_snapshots_prune(wm_snapshots *snapshots) {
    for (size_t index = 0; index < snapshots->series_count; index++)
        WM_TRY(write_index(snapshots, &snapshots->series[index]));
    return wm_folder_visit(snapshots->folder.text, prune_series, snapshots);
}
