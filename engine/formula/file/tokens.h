// Splits a calc's file into tokens, and expands its macros. No text of the file goes further than this: the
// code for the device is written from what the grammar has understood.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/list.h"

#include <stdbool.h>
#include <string.h>

// Each spelling is held once, with what it stands for at present.
typedef struct wm_word {
    const char *text;
    struct wm_macro *macro;
    struct wm_symbol *symbol;
    struct wm_routine *function;
    const struct wm_value_type *tag;
} wm_word;

typedef enum wm_token_kind { WM_TOKEN_END, WM_TOKEN_NAME, WM_TOKEN_NUMBER, WM_TOKEN_MARK } wm_token_kind;

typedef struct wm_token {
    wm_word *word;
    wm_token_kind kind;
    int line;
    bool starts_line, follows_space;
    bool is_expanded; // a macro's name within its own expansion, which stays as it is
} wm_token;

typedef WM_LIST(wm_token) wm_tokens;

// What all stages of reading one file share. Their refusals have no place: `line` gives it.
typedef struct wm_calc_source {
    wm_arena arena;
    void *words; // a tree of <search.h>
    int line;
    size_t expansion_steps;
} wm_calc_source;

// Appends the text's tokens, with none for its end.
wm_status wm_tokens_split(wm_calc_source *source, const char *text, wm_tokens *tokens);
// Appends the token that ends a list for the grammar.
wm_status wm_tokens_end(wm_calc_source *source, wm_tokens *tokens);
void wm_calc_source_free(wm_calc_source *source);

static inline bool wm_token_is(const wm_token *token, const char *text) {
    return token->word->text[0] == text[0] && strcmp(token->word->text, text) == 0;
}

// The words are parted by single spaces.
bool wm_is_listed(const char *word, const char *words);

static inline bool wm_token_is_any(const wm_token *token, const char *words) {
    return wm_is_listed(token->word->text, words);
}

// These come before a '.' and a name of the model.
#define WM_CALC_OWNERS "a b sum vector_sum rate set"

// macros.c. `tokens` starts at the macro's name.
wm_status wm_macro_define(wm_calc_source *source, const wm_token *tokens, const wm_token *end);
wm_status wm_macros_expand(wm_calc_source *source, const wm_token *tokens, size_t count, wm_tokens *expanded);

// directives.c. Obeys the text's directives, and appends the tokens that remain.
wm_status wm_preprocess(wm_calc_source *source, const char *text, wm_tokens *result);
