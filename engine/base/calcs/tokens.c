#include "engine/base/calcs/tokens.h"

#include "engine/base/words.h"

#include <string.h>

// The length of a backslash and the line's end after it, or 0.
static size_t splice_length(const char *at) {
    return at[0] != '\\' ? 0 : at[1] == '\n' ? 2 : at[1] == '\r' && at[2] == '\n' ? 3 : 0;
}

static const char *skip_gap(const char *at, bool *in_directive) {
    for (;;) {
        if (splice_length(at) > 0) {
            at += splice_length(at);
        } else if (at[0] == '/' && at[1] == '/') {
            while (*at && *at != '\n')
                at += splice_length(at) > 0 ? splice_length(at) : 1;
        } else if (at[0] == '/' && at[1] == '*' && strstr(at + 2, "*/")) {
            at = strstr(at + 2, "*/") + 2;
        } else if (*at && strchr(" \t\r\n\f\v", *at)) {
            *in_directive &= *at++ != '\n';
        } else {
            return at;
        }
    }
}

static const char *skip_number(const char *at, wm_token_kind *kind) {
    const bool is_hexadecimal = at[0] == '0' && (at[1] == 'x' || at[1] == 'X');
    const char *exponent = is_hexadecimal ? "pP" : "eE";
    bool is_fraction = false;
    for (; wm_is_letter(*at) || wm_is_digit(*at) || *at == '.'; at++) {
        is_fraction |= *at == '.' || strchr(exponent, *at);
        at += strchr(exponent, *at) && (at[1] == '+' || at[1] == '-');
    }
    *kind = is_fraction && !wm_is_letter(at[-1]) ? WM_TOKEN_FRACTION : WM_TOKEN_OTHER;
    return at;
}

static const char *skip_quoted(const char *at) {
    const char quote = *at++;
    while (*at && *at != quote && *at != '\n')
        at += at[0] == '\\' && at[1] && at[1] != '\n' ? 2 : 1;
    return at + (*at == quote);
}

wm_token wm_token_after(const wm_token *token) {
    wm_token next = {.kind = WM_TOKEN_OTHER,
                     .gap = token->start + token->length,
                     .line = token->line,
                     .in_directive = token->in_directive};
    const char *at = next.start = skip_gap(next.gap, &next.in_directive);
    for (const char *passed = next.gap; passed < at; passed++)
        next.line += *passed == '\n';
    next.in_directive |= *at == '#';
    if (*at == '\0' || (at[0] == '/' && at[1] == '*')) {
        next.kind = *at ? WM_TOKEN_OPEN_COMMENT : WM_TOKEN_END;
    } else if (wm_is_letter(*at)) {
        next.kind = WM_TOKEN_NAME;
        while (wm_is_letter(*at) || wm_is_digit(*at))
            at++;
    } else if (wm_is_digit(at[0]) || (at[0] == '.' && wm_is_digit(at[1]))) {
        at = skip_number(at, &next.kind);
    } else if (*at == '"' || *at == '\'') {
        at = skip_quoted(at);
    } else {
        at += at[0] == '-' && at[1] == '>' ? 2 : 1;
    }
    next.length = (int)(at - next.start);
    return next;
}

wm_token wm_token_first(const char *text) {
    return wm_token_after(&(wm_token){.start = text, .line = 1});
}

bool wm_token_is(const wm_token *token, const char *text) {
    return strlen(text) == (size_t)token->length && strncmp(token->start, text, (size_t)token->length) == 0;
}
