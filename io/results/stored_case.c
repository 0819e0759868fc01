#include "io/results/stored_case.h"

#include "io/case/read_case.h"
#include "io/results/stored_text.h"

#include <string.h>

#define END_KEY "time.end="
// Version 1 has no such attribute.
#define VERSION_ATTRIBUTE "version"

static wm_path item_of_file(size_t index) {
    return index == 0 ? wm_path_print("case/text") : wm_path_print("case/files/%zu", index);
}

wm_stored_case wm_stored_case_of(const wm_case *description) {
    return (wm_stored_case){.files = description->files,
                            .file_count = description->file_count,
                            .overrides = description->overrides,
                            .override_count = description->override_count,
                            .is_version_1 = description->is_version_1,
                            .predates_version_3 = description->predates_version_3};
}

wm_status wm_stored_case_write(wm_output_file *file, const wm_stored_case *stored) {
    for (size_t index = 0; index < stored->file_count; index++) {
        const wm_input_file *input = &stored->files[index];
        const wm_path item = item_of_file(index);
        // A string of HDF5 cannot hold UTF-16.
        WM_TRY(index == 0 && !memchr(input->bytes, 0, input->size)
                   ? wm_output_text(file, item.text, input->bytes, input->size)
                   : wm_output_values(file, item.text, WM_U8, input->size, input->bytes, NULL));
        WM_TRY(wm_output_text_attribute(file, item.text, "name", input->name));
    }
    if (!stored->is_version_1)
        WM_TRY(wm_output_attribute(file, "case", VERSION_ATTRIBUTE, WM_I32, 1,
                                   &(int32_t){stored->predates_version_3 ? 2 : 3}));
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
    double version = 1;
    const bool is_version_1 = !wm_input_number_attribute(file, "case", VERSION_ATTRIBUTE, 1, &version);
    *stored =
        (wm_stored_case){files, count, overrides.items, overrides.count, NULL, is_version_1, version < 3};
    size_t length;
    return wm_input_has(file, "case/end") ? wm_input_bytes(file, "case/end", arena, &stored->end, &length)
                                          : WM_OK;
}

wm_status wm_stored_case_describe(const wm_stored_case *stored, wm_case **description) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    *description = NULL;
    const char **overrides;
    WM_TAKE(&scratch, overrides, stored->override_count + 1);
    wm_input_file *files;
    WM_TAKE(&scratch, files, stored->file_count);
    for (size_t index = 0; index < stored->file_count; index++) {
        files[index] = stored->files[index];
        WM_TRY(stored->is_version_1 ? wm_stored_text_migrate(&scratch, &files[index]) : WM_OK);
    }
    wm_case_request request = {.overrides = overrides,
                               .files = files,
                               .file_count = stored->file_count,
                               .is_version_1 = stored->is_version_1,
                               .predates_version_3 = stored->predates_version_3};
    for (size_t index = 0; index < stored->override_count; index++)
        if (!stored->end || strncmp(stored->overrides[index], END_KEY, strlen(END_KEY)) != 0)
            overrides[request.override_count++] = stored->overrides[index];
    if (stored->end)
        WM_TRY_MEMORY(overrides[request.override_count++] =
                          wm_arena_print(&scratch, END_KEY "%s", stored->end));
    return wm_case_read(&request, description);
}

wm_status wm_stored_case_find_changed_file(const wm_stored_case *stored, const wm_case *description,
                                           const char **name) {
    *name = NULL;
    for (size_t index = 0; !*name && index < description->file_count; index++) {
        const wm_input_file *now = &description->files[index],
                            *then = index < stored->file_count ? &stored->files[index] : NULL;
        bool is_same = then && then->size == now->size && memcmp(then->bytes, now->bytes, now->size) == 0;
        // The user may have had to save it again, as UTF-8.
        if (then && !is_same && stored->is_version_1)
            WM_TRY(wm_stored_text_compare(*then, *now, &is_same));
        *name = is_same ? NULL : now->name;
    }
    return WM_OK;
}

bool wm_stored_case_has_overrides_of(const wm_stored_case *stored, const wm_case *description) {
    bool is_same = stored->override_count == description->override_count;
    for (size_t index = 0; is_same && index < stored->override_count; index++)
        is_same = strcmp(stored->overrides[index], description->overrides[index]) == 0;
    return is_same;
}
