#include "engine/util/text.h"

#include "engine/util/list.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Lengthens the text and gives the start of the new part, or NULL.
static char *extend(wm_text *text, size_t length) {
    char *grown = wm_list_grow(text->characters, &text->capacity, text->length + length + 1, 1);
    if (!grown) {
        text->out_of_memory = true;
        return NULL;
    }
    text->characters = grown;
    text->length += length;
    grown[text->length] = '\0';
    return grown + text->length - length;
}

void wm_text_print(wm_text *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *tail = length > 0 ? extend(text, (size_t)length) : NULL;
    if (tail) {
        va_start(arguments, format);
        vsnprintf(tail, (size_t)length + 1, format, arguments);
        va_end(arguments);
    }
}

void wm_text_append(wm_text *text, const char *characters, size_t length) {
    char *tail = length > 0 ? extend(text, length) : NULL;
    if (tail)
        memcpy(tail, characters, length);
}

const char *wm_text_string(const wm_text *text) {
    return text->characters ? text->characters : "";
}

wm_status wm_text_status(const wm_text *text) {
    return text->out_of_memory ? wm_fail("out of host memory") : WM_OK;
}

void wm_text_free(wm_text *text) {
    free(text->characters);
    *text = (wm_text){0};
}

char *wm_text_keep(wm_arena *arena, wm_text *text) {
    char *kept = text->out_of_memory ? NULL : wm_arena_copy(arena, wm_text_string(text), text->length + 1, 1);
    wm_text_free(text);
    return kept;
}
