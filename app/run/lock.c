// Keeps two runs from writing in one folder.
#include "app/run/folder.h"

#include "engine/util/baton.h"
#include "engine/util/log.h"
#include "io/files/descriptors.h"
#include "io/results/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LOCK_NAME ".lock"
#define SIGNATURE_OPENING "wavemote run "

// A killed process takes a moment to let go of the lock.
enum { LOCK_ATTEMPTS = 20, LOCK_PAUSE_NANOSECONDS = 50000000 };

typedef struct signature {
    char text[64];
} signature;

static signature own_signature(void) {
    signature own;
    snprintf(own.text, sizeof own.text, SIGNATURE_OPENING "%s\n", wm_process_token());
    return own;
}

// Empty if nobody has signed.
static signature read_signature(int descriptor) {
    signature found = {0};
    return pread(descriptor, found.text, sizeof found.text - 1, 0) > 0 ? found : (signature){0};
}

static bool is_signed_by_another(int descriptor) {
    const signature found = read_signature(descriptor);
    return found.text[0] && strcmp(found.text, own_signature().text) != 0;
}

static bool is_still_named(int descriptor, const char *path) {
    struct stat opened, named;
    return fstat(descriptor, &opened) == 0 && stat(path, &named) == 0 && opened.st_ino == named.st_ino;
}

static wm_status try_lock(wm_run_folder *folder, const char *path) {
    if (wm_path_kind_of(path) > WM_PLAIN_FILE)
        return wm_refuse_foreign(path);
    folder->lock = open(path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (folder->lock < 0)
        return wm_fail_file("write in the folder", folder->path);
    const signature found = read_signature(folder->lock);
    if (found.text[0] && strncmp(found.text, SIGNATURE_OPENING, strlen(SIGNATURE_OPENING)) != 0) {
        close(folder->lock);
        return wm_refuse_foreign(path);
    }
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    if (fcntl(folder->lock, F_OFD_SETLK, &whole) == 0) {
        // The last holder removes the file, and may have done so since it was opened here.
        folder->is_locked = is_still_named(folder->lock, path);
    } else if (errno != EAGAIN && errno != EACCES) {
        wm_warn((wm_location){0}, "cannot lock %s (%s), so a second run there would take over from this one",
                folder->path, strerror(errno));
        folder->is_locked = true;
    }
    if (!folder->is_locked)
        close(folder->lock);
    return WM_OK;
}

wm_status wm_run_folder_lock(wm_run_folder *folder) {
    WM_WITHOUT_BATON;
    const wm_path path = wm_run_folder_file(folder, LOCK_NAME);
    if (access(folder->path, W_OK | X_OK) != 0)
        return wm_fail_file("write in the folder", folder->path);
    for (int attempt = 0; attempt < LOCK_ATTEMPTS && !folder->is_locked; attempt++) {
        if (attempt > 0)
            nanosleep(&(struct timespec){.tv_nsec = LOCK_PAUSE_NANOSECONDS}, NULL);
        WM_TRY(try_lock(folder, path.text));
    }
    if (folder->is_locked)
        return WM_OK;
    return wm_refuse("another run is using %s; to stop it, create the file %s", folder->path,
                     wm_run_folder_file(folder, WM_STOP_NAME).text);
}

void wm_run_folder_sign(wm_run_folder *folder) {
    WM_WITHOUT_BATON;
    const signature own = own_signature();
    // On a full disk the run goes on unsigned, as it may be about to make room.
    folder->is_signed = wm_write_at(folder->lock, own.text, strlen(own.text), 0) && fsync(folder->lock) == 0;
}

wm_status wm_run_folder_check_signature(const wm_run_folder *folder) {
    return folder->is_signed && is_signed_by_another(folder->lock)
               ? wm_fail("another run has taken over %s, whose file system has no working locks",
                         folder->path)
               : WM_OK;
}

void wm_run_folder_unsign(wm_run_folder *folder) {
    if (folder->is_signed && !is_signed_by_another(folder->lock))
        folder->is_signed = ftruncate(folder->lock, 0) != 0;
}

void wm_run_folder_unlock(wm_run_folder *folder) {
    WM_WITHOUT_BATON;
    if (!folder->is_locked)
        return;
    if (!is_signed_by_another(folder->lock))
        unlink(wm_run_folder_file(folder, LOCK_NAME).text);
    close(folder->lock);
    folder->is_locked = folder->is_signed = false;
}
