#include "io/results/checkpoint.h"

#include "io/files/run_names.h"
#include "io/files/seal.h"
#include "io/hdf5/writer.h"

#include <fnmatch.h>
#include <string.h>

#define WARNINGS_ITEM "run/warnings"
#define MARK_ITEM "run/journal/mark"

const wm_hdf5_format wm_checkpoint_format = {.name = "checkpoint", .version = 6, .sealed = true};

static wm_status refer_to_journal(wm_output_file *file, wm_journal *journal) {
    const char *name = wm_path_name(journal->path.text);
    WM_TRY(wm_output_is_first(file) ? wm_journal_commit(journal) : WM_OK);
    WM_TRY(wm_output_text(file, WM_JOURNAL_ITEM, name, strlen(name)));
    return wm_output_values(file, MARK_ITEM, WM_U64, 2, &journal->mark, NULL);
}

static wm_status fill_file(wm_output_file *file, const wm_checkpoint_parts *parts, wm_journal *journal,
                           wm_checkpoint_sizes *sizes) {
    wm_hdf5_writer store = wm_hdf5_writer_of(file);
    store.journal = journal;
    WM_TRY(wm_stored_case_write(file, parts->stored));
    WM_TRY(wm_output_values(file, "run/step_seconds", WM_F64, 1, parts->step_seconds, "s"));
    if (parts->warnings->length > 0)
        WM_TRY(wm_output_text(file, WARNINGS_ITEM, parts->warnings->characters, parts->warnings->length));
    WM_TRY(wm_snapshots_save(parts->snapshots, &store.writer));
    WM_TRY(wm_simulation_save(parts->simulation, &store.writer));
    sizes->series_bytes = store.series_bytes;
    sizes->other_bytes = file->planned_bytes - file->metadata_bytes - (journal ? 0 : store.series_bytes);
    return journal ? refer_to_journal(file, journal) : WM_OK;
}

wm_status wm_checkpoint_write(const char *path, const wm_checkpoint_parts *parts, wm_journal *journal,
                              wm_checkpoint_sizes *sizes) {
    wm_ranks *ranks = parts->simulation->context.partitions->ranks;
    wm_output_file file;
    const wm_status status = wm_output_file_create(ranks, path, &wm_checkpoint_format, &file);
    return wm_output_file_close(&file, status == WM_OK ? fill_file(&file, parts, journal, sizes) : status);
}

static wm_reader *file_reader(wm_reader *reader) {
    return &((wm_checkpoint_source *)reader)->file.reader;
}

static const wm_journal_series *series_in_journal(wm_reader *reader, const char *path) {
    return wm_journal_find(&((wm_checkpoint_source *)reader)->journal, path);
}

static wm_status read_length(wm_reader *reader, const char *path, uint64_t *length) {
    const wm_journal_series *series = series_in_journal(reader, path);
    if (!series)
        return file_reader(reader)->length(file_reader(reader), path, length);
    *length = series->values.count;
    return WM_OK;
}

static wm_status read_values(wm_reader *reader, const char *path, wm_type type, size_t count, void *values) {
    const wm_journal_series *series = series_in_journal(reader, path);
    if (!series || type != WM_F64 || count != series->values.count)
        return file_reader(reader)->values(file_reader(reader), path, type, count, values);
    memcpy(values, series->values.items, count * sizeof(double));
    return WM_OK;
}

static wm_status read_rows(wm_reader *reader, const char *path, const wm_property *column, uint64_t first,
                           size_t count, void *values) {
    return file_reader(reader)->rows(file_reader(reader), path, column, first, count, values);
}

static wm_status read_array(wm_reader *reader, const char *path, const wm_array *array) {
    return file_reader(reader)->array(file_reader(reader), path, array);
}

static wm_status read_journal(wm_input_hdf5 *file, wm_journal *journal) {
    const char *name = NULL;
    size_t length = 0;
    WM_TRY(wm_input_bytes(file, WM_JOURNAL_ITEM, &journal->arena, &name, &length));
    if (fnmatch(WM_JOURNAL_PATTERN, name, FNM_EXTMATCH) != 0)
        return wm_refuse("its name is not that of a journal");
    journal->path = wm_path_print("%s/%s", wm_path_parent(file->path.text).text, name);
    WM_TRY(file->reader.values(&file->reader, MARK_ITEM, WM_U64, 2, &journal->mark));
    return wm_journal_read(journal);
}

wm_status wm_checkpoint_open(wm_ranks *ranks, const char *path, wm_checkpoint_source *source,
                             char damage[WM_DAMAGE_SIZE]) {
    *source = (wm_checkpoint_source){.reader = {read_length, read_values, read_rows, read_array, false}};
    WM_TRY(wm_seal_check(ranks, path, damage, WM_DAMAGE_SIZE));
    if (damage[0])
        return WM_OK;
    WM_TRY(wm_input_open(path, &wm_checkpoint_format, &source->file));
    source->reader.version = (int)source->file.version;
    if (!wm_input_has(&source->file, WM_JOURNAL_ITEM))
        return WM_OK;
    const wm_status status = read_journal(&source->file, &source->journal);
    if (status == WM_BAD_INPUT)
        snprintf(damage, WM_DAMAGE_SIZE, "lacks its journal (%s)", wm_error_cause());
    WM_TRY(status == WM_BAD_INPUT ? WM_OK : status);
    // A rank that disagrees with the first fails.
    WM_TRY(wm_ranks_broadcast(ranks, damage, WM_DAMAGE_SIZE, 0));
    return damage[0] ? WM_OK : status;
}

void wm_checkpoint_close(wm_checkpoint_source *source) {
    wm_input_close(&source->file);
    wm_journal_free(&source->journal);
}

static wm_status restore_warnings(const wm_input_hdf5 *file, wm_text *warnings) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    const char *lines = NULL;
    size_t length = 0;
    WM_TRY(wm_input_bytes(file, WARNINGS_ITEM, &arena, &lines, &length));
    wm_text_print(warnings, "%s", lines);
    return wm_text_status(warnings);
}

wm_status wm_checkpoint_restore(wm_checkpoint_source *source, const wm_checkpoint_parts *parts) {
    wm_reader *reader = &source->reader;
    WM_TRY(reader->values(reader, "run/step_seconds", WM_F64, 1, parts->step_seconds));
    if (wm_input_has(&source->file, WARNINGS_ITEM))
        WM_TRY(restore_warnings(&source->file, parts->warnings));
    WM_TRY(wm_snapshots_restore(parts->snapshots, &source->file, reader));
    return wm_simulation_restore(parts->simulation, reader);
}
