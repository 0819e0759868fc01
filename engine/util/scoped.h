// A local that owns something is released on every way out of its block, so WM_TRY can leave at any line:
//   WM_SCOPED(wm_arena_free) wm_arena arena = {0};
// `release` takes the local's address, and must take `{0}`. Locals are released in the reverse order of their
// declarations, after the return value has been worked out. Collective calls are always written out.
#pragma once

#define WM_SCOPED(release) __attribute__((cleanup(release)))
