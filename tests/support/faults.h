// Damage to files, and disks that fill up.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void flip_middle_bit(const char *path);

// Makes `path` a disk of 4 MiB that only this process and its children see. It needs root. Unmount it
// afterwards.
bool mount_small_disk(const char *path);
// Writes a file that leaves only so much of its disk free.
void fill_disk(const char *path, size_t free_bytes);
