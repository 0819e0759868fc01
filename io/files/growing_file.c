#include "io/files/growing_file.h"

#include "engine/util/log.h"
#include "io/files/descriptors.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void wm_growing_file_adopt(wm_growing_file *file, const char *path) {
    struct stat facts = {0};
    *file =
        lstat(path, &facts) == 0 ? (wm_growing_file){0, facts.st_ino, facts.st_size} : (wm_growing_file){0};
}

static void print_whole(FILE *stream, const void *content) {
    const wm_growing_text *text = content;
    text->print(stream, text->content, 0);
    fputs(text->closing, stream);
}

// One write replaces the closing, so that a kill finds next to no moment at which the file is not whole.
static wm_status write_tail(const char *path, off_t size, const char *closing, const char *tail,
                            size_t length) {
    const int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_file("write", path);
    const uint64_t start = (uint64_t)size - strlen(closing);
    wm_status status = WM_OK;
    if (!wm_write_at(descriptor, tail, length, start) || fsync(descriptor) != 0) {
        status = wm_fail_file("write", path);
        if (ftruncate(descriptor, size) == 0)
            wm_write_at(descriptor, closing, strlen(closing), start);
    }
    close(descriptor);
    return status;
}

static wm_status append(const wm_growing_file *file, const char *path, const wm_growing_text *text) {
    char *tail = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&tail, &length);
    WM_TRY_MEMORY(stream);
    text->print(stream, text->content, file->count);
    fputs(text->closing, stream);
    const bool is_whole = !ferror(stream);
    const wm_status status = fclose(stream) == 0 && is_whole
                                 ? write_tail(path, file->size, text->closing, tail, length)
                                 : wm_fail("out of host memory");
    free(tail);
    return status;
}

wm_status wm_growing_file_update(wm_growing_file *file, const char *path, const wm_growing_text *text) {
    struct stat facts;
    const bool exists = lstat(path, &facts) == 0;
    if (exists && (!S_ISREG(facts.st_mode) || facts.st_ino != file->inode || facts.st_size != file->size)) {
        wm_warn((wm_location){0}, "%s was changed during the run, so it is left as it is and gains no more",
                path);
        return WM_OK;
    }
    // A second name may be a backup's, which must not change.
    if (!exists || file->count == 0 || facts.st_nlink > 1)
        WM_TRY(wm_file_print(path, print_whole, text));
    else if (text->count > file->count)
        WM_TRY(append(file, path, text));
    wm_growing_file_adopt(file, path);
    file->count = text->count;
    return WM_OK;
}
