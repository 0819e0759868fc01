// Files for tests, in a folder of the test program's own that goes when it ends. It stays if
// WAVEMOTE_KEEP_SCRATCH is set. All texts that the helpers give last until the program ends.
#pragma once

#include "engine/util/status.h"

#include <stdbool.h>

const char *text_of(const char *format, ...) WM_PRINTF(1, 2);
// Zeroed memory that lasts as long.
void *scratch_memory(size_t count, size_t size);

// The path of `name` in the scratch folder.
const char *scratch_path(const char *name);
// A path that no earlier call gave, and where nothing is yet.
const char *fresh_path(const char *stem);
// Writes a scratch file and gives its path.
const char *write_scratch(const char *name, const char *text);
// Writes a case file under a fresh name and gives its path.
const char *write_case(const char *text);
// The path of a file of the project, such as "cases/ring.yaml": under $WAVEMOTE_SOURCE_DIR, or else under the
// working directory.
const char *source_path(const char *name);

void write_bytes(const char *path, const void *bytes, size_t size);
// The bytes, followed by a NUL. `size` may be NULL.
char *read_file(const char *path, size_t *size);
void remove_tree(const char *path);

typedef struct name_list {
    const char **names;
    size_t count;
} name_list;

// In alphabetical order, hidden files included. A missing folder is empty.
name_list list_folder(const char *path);
