#include "io/case/yaml/copies.h"
#include "io/case/yaml/watch.h"
#include "io/files/input_text.h"

#include <string.h>

enum { MOST_NOTE_BYTES = 1 << 16 };

static const wm_input_file *find_file(const wm_input_file *files, size_t count, const char *name) {
    // The first is the case file, whose name is a path of another kind.
    for (size_t index = 1; index < count; index++)
        if (strcmp(files[index].name, name) == 0)
            return &files[index];
    return NULL;
}

static wm_status keep_file(wm_reader *reader, wm_input_file *file) {
    wm_case *description = reader->description;
    char *bytes;
    wm_input_file *files;
    WM_TAKE(reader->arena, bytes, file->size + 1);
    WM_TAKE(reader->arena, files, description->file_count + 1);
    file->bytes = memcpy(bytes, file->bytes, file->size);
    memcpy(files, description->files, description->file_count * sizeof *files);
    files[description->file_count++] = *file;
    description->files = files;
    return WM_OK;
}

const char *wm_path_beside_case(wm_reader *reader, const char *name) {
    const char *case_path = reader->description->files[0].name, *slash = strrchr(case_path, '/');
    const int folder_length = slash && name[0] != '/' ? (int)(slash + 1 - case_path) : 0;
    return wm_arena_print(reader->arena, "%.*s%s", folder_length, case_path, name);
}

static wm_status load_file(wm_reader *reader, const wm_node *node, size_t limit, wm_input_file *file) {
    const char *path = wm_path_beside_case(reader, node->text);
    WM_TRY_MEMORY(path);
    WM_SCOPED(wm_text_free) wm_text bytes = {0};
    const wm_status status = wm_input_load(path, limit, &bytes);
    *file = (wm_input_file){node->text, wm_text_string(&bytes), bytes.length};
    if (status == WM_OK)
        return keep_file(reader, file);
    wm_error_set(node->where, "%s: %s", path, wm_error_cause());
    return status;
}

static wm_status take_file(wm_reader *reader, const wm_node *node, size_t limit, wm_input_file *file) {
    if (!node->text[0])
        return wm_refuse_at(node->where, "'%s' must be the name of a file", node->key);
    const wm_case *description = reader->description;
    const wm_input_file *known = find_file(description->files, description->file_count, node->text);
    if (known) {
        *file = *known;
        return WM_OK;
    }
    if (reader->stored_file_count == 0)
        return load_file(reader, node, limit, file);
    known = find_file(reader->stored_files, reader->stored_file_count, node->text);
    if (!known)
        return wm_refuse_at(node->where, "'%s' is not among the files that were stored with the case",
                            node->text);
    *file = (wm_input_file){node->text, known->bytes, known->size};
    return keep_file(reader, file);
}

wm_status wm_read_named_file(wm_reader *reader, const wm_node *node, size_t limit, wm_input_file *file) {
    WM_EXPECT(node, .kind = "reference", .text = "file");
    if (!node)
        return WM_OK;
    WM_TRY(take_file(reader, node, limit, file));
    return wm_copy_allow_file(reader, node, file->size);
}

wm_status wm_add_note(wm_reader *reader, const char *note) {
    const char **notes = &reader->description->notes, *before = *notes ? *notes : "";
    WM_TRY_MEMORY(note);
    const size_t length = strlen(before);
    if (length < MOST_NOTE_BYTES && !strstr(before, note))
        WM_TRY_MEMORY(*notes = wm_arena_print(
                          reader->arena, "%s%s%s", before, note,
                          length + strlen(note) < MOST_NOTE_BYTES ? "" : "(further files are not listed)\n"));
    return WM_OK;
}
