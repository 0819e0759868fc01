// A text file that gains items while a run goes on. It is written whole once, and appended to after that,
// so that all writes together cost no more than the file's length.
#pragma once

#include "io/files/files.h"

#include <sys/types.h>

// `{0}` is a file that does not exist.
typedef struct wm_growing_file {
    size_t count; // of items in it
    // As it was last seen, to tell if anyone else has changed it.
    ino_t inode;
    off_t size;
} wm_growing_file;

typedef struct wm_growing_text {
    // Prints the items from `first` on, after the heading if that is 0.
    void (*print)(FILE *stream, const void *content, size_t first);
    const void *content;
    size_t count;
    const char *closing; // follows the last item
} wm_growing_text;

// Allows the next update to replace what is at the path now.
void wm_growing_file_adopt(wm_growing_file *file, const char *path);
// Whether something other than what was last seen is at the path.
bool wm_growing_file_has_changed(const wm_growing_file *file, const char *path);
// Such a file is left as it is, with a warning.
wm_status wm_growing_file_update(wm_growing_file *file, const char *path, const wm_growing_text *text);
