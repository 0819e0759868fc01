// Splits OpenCL C into tokens, as far as the translation of a calc's file needs.
#pragma once

#include "engine/base/status.h"

#include <stdbool.h>

typedef enum wm_token_kind {
    WM_TOKEN_END,
    WM_TOKEN_NAME,
    WM_TOKEN_FRACTION, // a floating-point number without a suffix
    WM_TOKEN_OTHER,
    WM_TOKEN_OPEN_COMMENT // a comment that never ends
} wm_token_kind;

typedef struct wm_token {
    wm_token_kind kind;
    const char *gap;   // the spaces and comments before it, which reach to `start`
    const char *start; // and `length` characters
    int length;
    int line;
    bool in_directive; // on a line of the preprocessor
} wm_token;

wm_token wm_token_first(const char *text);
wm_token wm_token_after(const wm_token *token);
bool wm_token_is(const wm_token *token, const char *text);
