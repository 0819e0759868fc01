#include "io/files/export_file.h"

#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define STAMP_ATTRIBUTE "user.wavemote"
#define STAMP_OPENING "wavemote export, "

typedef struct stamp {
    char text[96];
} stamp;

static bool make_stamp(const char *path, stamp *made) {
    struct stat facts;
    if (lstat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return false;
    snprintf(made->text, sizeof made->text, STAMP_OPENING "%jd bytes at %jd.%09ld", (intmax_t)facts.st_size,
             (intmax_t)facts.st_mtim.tv_sec, facts.st_mtim.tv_nsec);
    return true;
}

// Where a file system has no extended attributes, as NFS 3, a hidden link beside the file has the stamp.
static wm_path link_path(const char *path) {
    const char *name = wm_path_name(path);
    return wm_path_print("%.*s.%s.wavemote", (int)(name - path), path, name);
}

static stamp read_stamp(const char *path) {
    stamp found = {0};
    const bool has_stamp = lgetxattr(path, STAMP_ATTRIBUTE, found.text, sizeof found.text - 1) > 0 ||
                           readlink(link_path(path).text, found.text, sizeof found.text - 1) > 0;
    return has_stamp ? found : (stamp){0};
}

// A file that stays without a stamp is only not replaced, so a failure is no error.
static bool write_stamp(const char *path) {
    stamp made;
    if (!make_stamp(path, &made))
        return false;
    if (lsetxattr(path, STAMP_ATTRIBUTE, made.text, strlen(made.text), 0) == 0)
        return true;
    if (strncmp(read_stamp(path).text, STAMP_OPENING, strlen(STAMP_OPENING)) == 0)
        unlink(link_path(path).text);
    return symlink(made.text, link_path(path).text) == 0;
}

wm_status wm_export_file_check(const char *path) {
    stamp now;
    const wm_path_kind kind = wm_path_kind_of(path);
    if (kind == WM_NOTHING || (make_stamp(path, &now) && strcmp(now.text, read_stamp(path).text) == 0))
        return WM_OK;
    if (kind != WM_PLAIN_FILE)
        return wm_refuse("cannot write %s: it is %s", path, wm_path_kind_name(kind));
    return wm_refuse(
        "cannot write %s: the file that is there is not from export, sample, spectrum, render or a "
        "preview, or has been changed or copied since; remove it, or choose another name",
        path);
}

wm_status wm_export_file_produce(const char *path, wm_file_producer *produce, void *context) {
    WM_TRY(wm_export_file_check(path));
    WM_TRY(wm_file_produce(path, produce, context));
    write_stamp(path);
    return WM_OK;
}
