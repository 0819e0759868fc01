// A seal is a line of text at the start of a file with its length and a checksum of all that follows. It is
// checked before any library parses the file.
#pragma once

#include "engine/parallel/ranks.h"

enum { WM_SEAL_BYTES = 512 };

// Collective: the ranks, if not NULL, share the reading. The file's first WM_SEAL_BYTES are unused so far.
wm_status wm_seal_apply(wm_ranks *ranks, const char *path);
// Likewise. Damage is no failure: `damage` then says what it is, and is otherwise
// empty.
wm_status wm_seal_check(wm_ranks *ranks, const char *path, char *damage, size_t size);
// Whether the file begins with a seal, sound or not.
bool wm_seal_is_present(const char *path);
