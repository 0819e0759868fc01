// Growable arrays on the heap. `{0}` is an empty list; free `items` to release one.
#pragma once

#include "engine/util/status.h"

#define WM_LIST(type)                                                                                        \
    struct {                                                                                                 \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                \
        size_t count;                                                                                        \
        size_t capacity;                                                                                     \
    }

typedef WM_LIST(double) wm_numbers;
typedef WM_LIST(unsigned char) wm_bytes;

// Gives `items` with room for `needed` items, or NULL, leaving `items` as it was.
void *wm_list_grow(void *items, size_t *capacity, size_t needed, size_t size);

// These two return from the caller when memory runs out.
#define WM_RESERVE(list, needed)                                                                             \
    do {                                                                                                     \
        void *wm_grown = wm_list_grow((list)->items, &(list)->capacity, (needed), sizeof *(list)->items);    \
        WM_TRY_MEMORY(wm_grown);                                                                             \
        (list)->items = wm_grown;                                                                            \
    } while (0)

#define WM_APPEND(list, ...)                                                                                 \
    do {                                                                                                     \
        WM_RESERVE(list, (list)->count + 1);                                                                 \
        (list)->items[(list)->count] = (__VA_ARGS__);                                                        \
        (list)->count++;                                                                                     \
    } while (0)
