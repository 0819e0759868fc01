// Host memory with one owner: everything taken from an arena is freed together. `{0}` is an empty arena.
#pragma once

#include "engine/util/status.h"

typedef struct wm_arena {
    struct wm_arena_block *blocks;
} wm_arena;

// These give NULL when there is no memory; the first zeroes it. A count of 0 still gives a pointer.
void *wm_arena_take(wm_arena *arena, size_t count, size_t size);
void *wm_arena_copy(wm_arena *arena, const void *items, size_t count, size_t size);
char *wm_arena_print(wm_arena *arena, const char *format, ...) WM_PRINTF(2, 3);
void wm_arena_free(wm_arena *arena);

// These point `pointer` at `count` new items, or return from the caller.
#define WM_TAKE(arena, pointer, count)                                                                       \
    WM_TRY_MEMORY((pointer) = wm_arena_take((arena), (size_t)(count), sizeof *(pointer)))
#define WM_COPY(arena, pointer, items, count)                                                                \
    WM_TRY_MEMORY((pointer) = wm_arena_copy((arena), (items), (size_t)(count), sizeof *(items)))
