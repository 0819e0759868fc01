#include "tests/support/scratch.h"

#include "engine/util/arena.h"
#include "io/files/files.h"
#include "tests/support/suite.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static wm_arena lasting;
static char *folder;

void *scratch_memory(size_t count, size_t size) {
    void *memory = wm_arena_take(&lasting, count, size);
    if (!memory)
        abandon_test(__FILE__, __LINE__, "scratch_memory", "out of memory");
    return memory;
}

const char *text_of(const char *format, ...) {
    va_list arguments, again;
    va_start(arguments, format);
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    char *text = scratch_memory(size, 1);
    vsnprintf(text, size, format, again);
    va_end(again);
    va_end(arguments);
    return text;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

void remove_tree(const char *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void remove_scratch(void) {
    if (getenv("WAVEMOTE_KEEP_SCRATCH"))
        printf("The test's files are in %s\n", folder);
    else
        remove_tree(folder);
}

const char *scratch_path(const char *name) {
    if (!folder) {
        const char *parent = getenv("TMPDIR");
        folder = mkdtemp((char *)text_of("%s/wavemote-test-XXXXXX", parent && parent[0] ? parent : "/tmp"));
        if (!folder)
            abandon_test(__FILE__, __LINE__, "cannot make a scratch folder", strerror(errno));
        atexit(remove_scratch);
    }
    return text_of("%s/%s", folder, name);
}

const char *fresh_path(const char *stem) {
    static int count;
    return scratch_path(text_of("%s_%d", stem, ++count));
}

void write_bytes(const char *path, const void *bytes, size_t size) {
    FILE *stream = fopen(path, "wb");
    if (!stream || fwrite(bytes, 1, size, stream) != size || fclose(stream) != 0)
        abandon_test(__FILE__, __LINE__, path, strerror(errno));
}

const char *write_scratch(const char *name, const char *text) {
    const char *path = scratch_path(name);
    write_bytes(path, text, strlen(text));
    return path;
}

const char *write_case(const char *text) {
    const char *path = text_of("%s.yaml", fresh_path("case"));
    write_bytes(path, text, strlen(text));
    return path;
}

const char *source_path(const char *name) {
    const char *root = getenv("WAVEMOTE_SOURCE_DIR");
    return text_of("%s/%s", root ? root : ".", name);
}

char *read_file(const char *path, size_t *size) {
    wm_text text = {0};
    REQUIRE_OK(wm_file_read(path, &text));
    char *bytes = memcpy(scratch_memory(text.length + 1, 1), wm_text_string(&text), text.length);
    if (size)
        *size = text.length;
    wm_text_free(&text);
    return bytes;
}

name_list list_folder(const char *path) {
    struct dirent **entries = NULL;
    const int count = scandir(path, &entries, NULL, alphasort);
    name_list list = {.names = scratch_memory((size_t)WM_MAX(count, 0), sizeof *list.names)};
    for (int index = 0; index < count; index++) {
        const char *name = entries[index]->d_name;
        if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            list.names[list.count++] = text_of("%s", name);
        free(entries[index]);
    }
    free(entries);
    return list;
}
