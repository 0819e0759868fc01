// A growing string. `{0}` is empty. Appending never reports: check wm_text_status once at the end.
#pragma once

#include "engine/util/arena.h"

#include <stdbool.h>

typedef struct wm_text {
    char *characters;
    size_t length;
    size_t capacity;
    bool out_of_memory;
} wm_text;

void wm_text_print(wm_text *text, const char *format, ...) WM_PRINTF(2, 3);
void wm_text_append(wm_text *text, const char *characters, size_t length);
// Never NULL.
const char *wm_text_string(const wm_text *text);
wm_status wm_text_status(const wm_text *text);
void wm_text_free(wm_text *text);
// Frees the text and gives a copy in the arena, or NULL if memory ran out, now or before.
char *wm_text_keep(wm_arena *arena, wm_text *text);
