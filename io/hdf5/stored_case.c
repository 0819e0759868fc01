#include "io/hdf5/stored_case.h"

#include "io/case/read_case.h"

#include <string.h>

#define END_KEY "time.end="

static wm_path item_of_file(size_t index) {
    return index == 0 ? wm_path_print("case/text") : wm_path_print("case/files/%zu", index);
}

wm_status wm_stored_case_write(wm_output_file *file, const wm_stored_case *stored) {
    for (size_t index = 0; index < stored->file_count; index++) {
        const wm_input_file *input = &stored->files[index];
        const wm_path item = item_of_file(index);
        WM_TRY(index == 0 ? wm_output_text(file, item.text, input->bytes, input->size)
                          : wm_output_values(file, item.text, WM_U8, input->size, input->bytes, NULL));
        WM_TRY(wm_output_text_attribute(file, item.text, "name", input->name));
    }
    WM_TRY(wm_output_texts(file, "case/overrides", stored->overrides, stored->override_count));
    return stored->end ? wm_output_text(file, "case/end", stored->end, strlen(stored->end)) : WM_OK;
}

static wm_status read_file(const wm_input_hdf5 *file, size_t index, wm_arena *arena, wm_input_file *input) {
    const wm_path item = item_of_file(index);
    wm_path name;
    WM_TRY(wm_input_bytes(file, item.text, arena, &input->bytes, &input->size));
    if (!wm_input_text_attribute(file, item.text, "name", name.text, sizeof name.text))
        return wm_refuse("'%s' in %s has no name", item.text, file->path.text);
    WM_TRY_MEMORY(input->name = wm_arena_print(arena, "%s", name.text));
    return WM_OK;
}

wm_status wm_stored_case_read(const wm_input_hdf5 *file, wm_arena *arena, wm_stored_case *stored) {
    size_t count = 1;
    while (wm_input_has(file, item_of_file(count).text))
        count++;
    wm_input_file *files;
    WM_TAKE(arena, files, count);
    for (size_t index = 0; index < count; index++)
        WM_TRY(read_file(file, index, arena, &files[index]));
    wm_texts overrides;
    WM_TRY(wm_input_texts(file, "case/overrides", arena, &overrides));
    *stored = (wm_stored_case){files, count, overrides.items, overrides.count, NULL};
    size_t length;
    return wm_input_has(file, "case/end") ? wm_input_bytes(file, "case/end", arena, &stored->end, &length)
                                          : WM_OK;
}

static wm_status describe(const wm_stored_case *stored, wm_arena *arena, wm_case **description) {
    const char **overrides;
    WM_TAKE(arena, overrides, stored->override_count + 1);
    wm_case_request request = {
        .overrides = overrides, .files = stored->files, .file_count = stored->file_count};
    for (size_t index = 0; index < stored->override_count; index++)
        if (!stored->end || strncmp(stored->overrides[index], END_KEY, strlen(END_KEY)) != 0)
            overrides[request.override_count++] = stored->overrides[index];
    if (stored->end)
        WM_TRY_MEMORY(overrides[request.override_count++] = wm_arena_print(arena, END_KEY "%s", stored->end));
    return wm_case_read(&request, description);
}

wm_status wm_stored_case_describe(const wm_stored_case *stored, wm_case **description) {
    wm_arena arena = {0};
    *description = NULL;
    const wm_status status = describe(stored, &arena, description);
    wm_arena_free(&arena);
    return status;
}
