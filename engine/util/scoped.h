// A local that owns something is released on every way out of its block, so WM_TRY can leave at any line:
//   WM_SCOPED(wm_arena_free) wm_arena arena = {0};
// `release` takes the local's address, and must take `{0}`. Locals are released in the reverse order of their
// declarations, after the return value has been worked out. Collective calls are always written out.
#pragma once

#include <stdlib.h>
#include <string.h>

#define WM_SCOPED(release) __attribute__((cleanup(release)))

// The release of a WM_LIST of any type, which begins with its items.
static inline void wm_list_free(void *list) {
    void *items;
    memcpy(&items, list, sizeof items);
    free(items);
}
