#include "io/files/descriptors.h"

#include "engine/util/baton.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

static bool has_free_space(int descriptor, uint64_t end) {
    struct statvfs disk;
    struct stat facts;
    // Some file systems report no size at all.
    if (fstatvfs(descriptor, &disk) != 0 || disk.f_blocks == 0 || fstat(descriptor, &facts) != 0)
        return true;
    errno = ENOSPC;
    return (uint64_t)disk.f_bavail * disk.f_frsize + (uint64_t)facts.st_blocks * S_BLKSIZE >= end;
}

bool wm_reserve_space(int descriptor, uint64_t first, uint64_t end, bool *is_reserved) {
    WM_WITHOUT_BATON;
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY && end > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    *is_reserved = fallocate(descriptor, FALLOC_FL_KEEP_SIZE, (off_t)first, (off_t)(end - first)) == 0;
    if (*is_reserved)
        return true;
    return errno != ENOSPC && errno != EDQUOT && errno != EFBIG && has_free_space(descriptor, end);
}

bool wm_prove_space(int descriptor, uint64_t end, uint64_t bytes) {
    static const char zeros[1 << 14];
    bool written = true;
    for (uint64_t done = 0; written && done < bytes; done += sizeof zeros)
        written = wm_write_at(descriptor, zeros, sizeof zeros, end + done);
    written = written && fsync(descriptor) == 0;
    const int cause = errno;
    if (ftruncate(descriptor, (off_t)end) != 0)
        return false;
    errno = cause;
    return written;
}

// Counts the bytes that a call moved, or tells that the transfer has failed.
static bool advance(ssize_t moved, size_t *done) {
    if (moved == 0)
        errno = EIO;
    if (moved > 0)
        *done += (size_t)moved;
    return moved > 0 || errno == EINTR;
}

bool wm_write_at(int descriptor, const void *data, size_t bytes, uint64_t offset) {
    for (size_t done = 0; done < bytes;)
        if (!advance(pwrite(descriptor, (const char *)data + done, bytes - done, (off_t)(offset + done)),
                     &done))
            return false;
    return true;
}

bool wm_read_at(int descriptor, void *data, size_t bytes, uint64_t offset) {
    for (size_t done = 0; done < bytes;)
        if (!advance(pread(descriptor, (char *)data + done, bytes - done, (off_t)(offset + done)), &done))
            return false;
    return true;
}
