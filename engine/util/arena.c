#include "engine/util/arena.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct wm_arena_block {
    struct wm_arena_block *next;
    max_align_t data[];
};

void *wm_arena_take(wm_arena *arena, size_t count, size_t size) {
    if (size != 0 && count > (SIZE_MAX - sizeof(struct wm_arena_block)) / size)
        return NULL;
    struct wm_arena_block *block = calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->next = arena->blocks;
    arena->blocks = block;
    return block->data;
}

void *wm_arena_copy(wm_arena *arena, const void *items, size_t count, size_t size) {
    void *copy = wm_arena_take(arena, count, size);
    return copy && count > 0 ? memcpy(copy, items, count * size) : copy;
}

char *wm_arena_print(wm_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = length < 0 ? NULL : wm_arena_take(arena, (size_t)length + 1, 1);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
    return text;
}

void wm_arena_free(wm_arena *arena) {
    while (arena->blocks) {
        struct wm_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
}
