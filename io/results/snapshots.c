#include "io/results/snapshots.h"

#include "engine/util/words.h"
#include "io/formats/series_index.h"
#include "io/results/own_files.h"
#include "io/results/vtkhdf.h"
#include "io/snapshots/snapshot_space.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SAVED_GROUP "run/snapshots"

static bool is_first(const wm_snapshots *snapshots) {
    return wm_ranks_self(snapshots->ranks) == 0;
}

static wm_path next_path(const wm_snapshots *snapshots, const wm_snapshot_series *series) {
    return wm_series_file_path(snapshots->folder.text, series->stem, series->times.count);
}

static wm_status write_index(const wm_snapshots *snapshots, wm_snapshot_series *series) {
    WM_TRY(wm_require_plain_folder(snapshots->folder.text));
    WM_TRY(wm_folder_make(snapshots->folder.text));
    return wm_series_index_update(&series->index, snapshots->folder.text, series->stem, &series->times);
}

static wm_snapshot_series *find_series(wm_snapshots *snapshots, const char *stem) {
    for (size_t index = 0; index < snapshots->series_count; index++)
        if (strcmp(snapshots->series[index].stem, stem) == 0)
            return &snapshots->series[index];
    return NULL;
}

static wm_status add_series(wm_snapshots *snapshots, const char *stem, wm_snapshot_series **series) {
    if (snapshots->series_count == WM_MAX_SNAPSHOT_STEMS || strlen(stem) >= WM_STEM_SIZE ||
        !wm_is_identifier(stem))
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
    if (is_first(snapshots) && wm_require_replaceable(path.text) != WM_OK) {
        drop_pending(snapshots, series);
        // Too late to be bad input, which changes nothing.
        return WM_FAILED;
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
        WM_TRY(is_first(snapshots) ? write_index(snapshots, series) : WM_OK);
    }
    WM_TRY(publish(snapshots, series));
    size_t room = snapshots->staging_bytes;
    for (size_t index = 0; index < snapshots->series_count; index++)
        room -= WM_MIN(room, wm_deferred_write_bytes(&snapshots->series[index].job));

    const wm_path path = next_path(snapshots, series);
    wm_output_file file;
    wm_status status = wm_output_file_create(snapshots->ranks, path.text, &wm_snapshot_format, &file);
    file.deferred = &series->job;
    file.deferred_limit = room;
    status = wm_output_file_close(&file, status == WM_OK ? fill_file(snapshots, what, &file) : status);
    series->pending = status == WM_OK;
    series->pending_time = snapshots->clock->time;
    if (status == WM_OK)
        wm_deferred_write_start(&series->job, file.partial.text);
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

wm_status wm_snapshots_save(const wm_snapshots *snapshots, wm_writer *writer) {
    for (size_t index = 0; index < snapshots->series_count; index++) {
        const wm_snapshot_series *series = &snapshots->series[index];
        const wm_path name = wm_path_print(SAVED_GROUP "/%s", series->stem);
        WM_TRY(writer->series(writer, name.text, series->times.count, series->times.items));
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

wm_status wm_snapshots_restore(wm_snapshots *snapshots, const wm_input_hdf5 *file, wm_reader *reader) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_texts stems = {0};
    WM_TRY(wm_input_has(file, SAVED_GROUP) ? wm_input_members(file, SAVED_GROUP, &arena, &stems) : WM_OK);
    for (size_t index = 0; index < stems.count; index++)
        WM_TRY(restore_series(snapshots, reader, stems.items[index]));
    return WM_OK;
}

bool wm_snapshots_lists(const wm_snapshots *snapshots, const char *name) {
    const char *separator = strrchr(name, '_');
    const size_t number = separator ? strtoull(separator + 1, NULL, 10) : 0;
    for (const wm_snapshot_series *series = snapshots->series;
         series < snapshots->series + snapshots->series_count; series++)
        if (strcmp(name, wm_path_name(wm_series_index_path("", series->stem).text)) == 0 ||
            (number < series->times.count &&
             strcmp(name, wm_path_name(wm_series_file_path("", series->stem, number).text)) == 0))
            return true;
    return false;
}

wm_status wm_snapshots_write_indexes(wm_snapshots *snapshots) {
    for (size_t index = 0; index < snapshots->series_count; index++) {
        wm_snapshot_series *series = &snapshots->series[index];
        wm_growing_file_adopt(&series->index,
                              wm_series_index_path(snapshots->folder.text, series->stem).text);
        WM_TRY(write_index(snapshots, series));
    }
    return WM_OK;
}
