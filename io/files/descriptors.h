// Disk space and transfers of a file that is open.
#pragma once

#include "engine/util/numbers.h"

// Reserves the disk space for a file's bytes from `first` to `end`, without changing its length. Where the
// file system cannot, it only checks that the space is free. On failure it sets errno.
bool wm_reserve_space(int descriptor, uint64_t first, uint64_t end, bool *is_reserved);
// Shows that `bytes` more can be stored, by writing them at `end` and cutting the file back to there.
// Likewise.
bool wm_prove_space(int descriptor, uint64_t end, uint64_t bytes);

// Whole transfers at an offset. On failure they set errno.
bool wm_write_at(int descriptor, const void *data, size_t bytes, uint64_t offset);
bool wm_read_at(int descriptor, void *data, size_t bytes, uint64_t offset);
