#include "tests/support/faults.h"

#include "tests/support/scratch.h"
#include "tests/support/suite.h"

#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

void flip_middle_bit(const char *path) {
    size_t size;
    char *bytes = read_file(path, &size);
    bytes[size / 2] ^= 4;
    write_bytes(path, bytes, size);
}

bool mount_small_disk(const char *path) {
    return mkdir(path, 0777) == 0 && unshare(CLONE_NEWNS) == 0 &&
           mount("none", "/", NULL, MS_REC | MS_PRIVATE, NULL) == 0 &&
           mount("tmpfs", path, "tmpfs", 0, "size=4m") == 0;
}

void fill_disk(const char *path, size_t free_bytes) {
    struct statvfs disk;
    write_bytes(path, "", 0);
    REQUIRE(statvfs(path, &disk) == 0);
    const size_t size = disk.f_bavail * disk.f_bsize - free_bytes;
    write_bytes(path, scratch_memory(size, 1), size);
}
