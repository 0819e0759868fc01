#include "io/files/growing_file.h"

#include "engine/util/baton.h"
#include "engine/util/log.h"
#include "io/files/descriptors.h"

#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void wm_growing_file_adopt(wm_growing_file *file, const char *path) {
    struct stat facts = {0};
    *file =
        lstat(path, &facts) == 0 ? (wm_growing_file){0, facts.st_ino, facts.st_size} : (wm_growing_file){0};
}

typedef struct ending {
    const wm_growing_text *text;
    size_t first; // item
} ending;

static void print_ending(FILE *stream, const void *content) {
    const ending *part = content;
    part->text->print(stream, part->text->content, part->first);
    fputs(part->text->closing, stream);
}

// One write replaces the closing, so that a kill finds next to no moment at which the file is not whole.
static wm_status append(const wm_growing_file *file, const char *path, const wm_growing_text *text) {
    WM_SCOPED(wm_text_free) wm_text tail = {0};
    WM_TRY(wm_print_text(print_ending, &(ending){text, file->count}, &tail));
    const int descriptor = open(path, O_WRONLY | O_NOFOLLOW | O_CLOEXEC);
    if (descriptor < 0)
        return wm_fail_file("write", path);
    const uint64_t start = (uint64_t)file->size - strlen(text->closing);
    wm_status status = WM_OK;
    if (!wm_write_at(descriptor, tail.characters, tail.length, start) || fsync(descriptor) != 0) {
        status = wm_fail_file("write", path);
        if (ftruncate(descriptor, file->size) == 0)
            wm_write_at(descriptor, text->closing, strlen(text->closing), start);
    }
    close(descriptor);
    return status;
}

bool wm_growing_file_has_changed(const wm_growing_file *file, const char *path) {
    struct stat facts;
    return lstat(path, &facts) == 0 &&
           (!S_ISREG(facts.st_mode) || facts.st_ino != file->inode || facts.st_size != file->size);
}

wm_status wm_growing_file_update(wm_growing_file *file, const char *path, const wm_growing_text *text) {
    WM_WITHOUT_BATON;
    if (wm_growing_file_has_changed(file, path)) {
        wm_warn((wm_location){0}, "%s was changed during the run, so it is left as it is and gains no more",
                path);
        return WM_OK;
    }
    struct stat facts;
    // A second name may be a backup's, which must not change.
    if (lstat(path, &facts) != 0 || file->count == 0 || facts.st_nlink > 1)
        WM_TRY(wm_file_print(path, print_ending, &(ending){text, 0}));
    else if (text->count > file->count)
        WM_TRY(append(file, path, text));
    wm_growing_file_adopt(file, path);
    file->count = text->count;
    return WM_OK;
}
