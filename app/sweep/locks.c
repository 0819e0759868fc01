#include "app/sweep/locks.h"

#include "engine/util/clock.h"
#include "engine/util/log.h"
#include "io/files/files.h"
#include "io/results/own_files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum { PAUSE_NANOSECONDS = 20000000 };

wm_status wm_sweep_locks_open(const char *folder, bool create, wm_sweep_locks *locks) {
    const wm_path path = wm_path_print("%s/" WM_SWEEP_LOCKS_NAME, folder);
    if (wm_path_kind_of(path.text) > WM_PLAIN_FILE)
        return wm_refuse_foreign(path.text);
    locks->descriptor = open(path.text, O_RDWR | O_NOFOLLOW | O_CLOEXEC | (create ? O_CREAT : 0), 0666);
    locks->is_open = locks->descriptor >= 0;
    if (!locks->is_open && errno == ENOENT && !create)
        return wm_fail("%s must be on a file system that all ranks share", folder);
    return locks->is_open ? WM_OK : wm_fail_file("write in the folder", folder);
}

void wm_sweep_locks_close(wm_sweep_locks *locks) {
    if (locks->is_open)
        close(locks->descriptor);
    locks->is_open = false;
}

static struct flock byte_of(size_t lock, short type) {
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = (off_t)lock, .l_len = 1};
}

bool wm_sweep_lock(const wm_sweep_locks *locks, size_t lock, bool is_shared, double patience) {
    struct flock byte = byte_of(lock, is_shared ? F_RDLCK : F_WRLCK);
    const double limit = wm_wall_seconds() + patience;
    while (fcntl(locks->descriptor, F_OFD_SETLK, &byte) != 0) {
        if (errno != EAGAIN && errno != EACCES && errno != EINTR) {
            wm_warn((wm_location){0}, "cannot lock the sweep's folder (%s), so run only one shard at a time",
                    strerror(errno));
            return true;
        }
        if (wm_wall_seconds() >= limit)
            return false;
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
    }
    return true;
}

void wm_sweep_unlock(const wm_sweep_locks *locks, size_t lock) {
    struct flock byte = byte_of(lock, F_UNLCK);
    fcntl(locks->descriptor, F_OFD_SETLK, &byte);
}

bool wm_sweep_is_locked(const wm_sweep_locks *locks, size_t lock) {
    struct flock byte = byte_of(lock, F_WRLCK);
    return fcntl(locks->descriptor, F_OFD_GETLK, &byte) == 0 && byte.l_type != F_UNLCK;
}
