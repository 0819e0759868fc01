#include "io/hdf5/checkpoint.h"

#include "io/hdf5/writer.h"

#define WARNINGS_ITEM "run/warnings"

const wm_hdf5_format wm_checkpoint_format = {.name = "checkpoint", .version = 1, .sealed = true};

static wm_status fill_file(wm_output_file *file, const wm_checkpoint_parts *parts) {
    wm_hdf5_writer store = wm_hdf5_writer_of(file);
    WM_TRY(wm_stored_case_write(file, parts->stored));
    WM_TRY(wm_output_values(file, "run/step_seconds", WM_F64, 1, parts->step_seconds, "s"));
    if (parts->warnings->length > 0)
        WM_TRY(wm_output_text(file, WARNINGS_ITEM, parts->warnings->characters, parts->warnings->length));
    WM_TRY(wm_snapshots_save(parts->snapshots, file));
    return wm_simulation_save(parts->simulation, &store.writer);
}

wm_status wm_checkpoint_write(const char *path, const wm_checkpoint_parts *parts) {
    wm_ranks *ranks = parts->simulation->context.partitions->ranks;
    wm_output_file file;
    const wm_status status = wm_output_file_create(ranks, path, &wm_checkpoint_format, &file);
    return wm_output_file_close(&file, status == WM_OK ? fill_file(&file, parts) : status);
}

static wm_status restore_warnings(const wm_input_hdf5 *file, wm_text *warnings) {
    wm_arena arena = {0};
    const char *lines = NULL;
    size_t length = 0;
    const wm_status status = wm_input_bytes(file, WARNINGS_ITEM, &arena, &lines, &length);
    if (status == WM_OK)
        wm_text_print(warnings, "%s", lines);
    wm_arena_free(&arena);
    return status == WM_OK ? wm_text_status(warnings) : status;
}

wm_status wm_checkpoint_restore(wm_input_hdf5 *file, const wm_checkpoint_parts *parts) {
    WM_TRY(file->reader.values(&file->reader, "run/step_seconds", WM_F64, 1, parts->step_seconds));
    if (wm_input_has(file, WARNINGS_ITEM))
        WM_TRY(restore_warnings(file, parts->warnings));
    WM_TRY(wm_snapshots_restore(parts->snapshots, file));
    return wm_simulation_restore(parts->simulation, &file->reader);
}
