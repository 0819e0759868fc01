// The lines that start with `#`.
#include "engine/formula/file/reader.h"
#include "engine/util/scoped.h"

enum { DEEPEST_CONDITION = 64 };

typedef struct condition {
    int line;
    bool is_kept, is_decided, has_else;
} condition;

typedef struct preprocessor {
    wm_calc_source *source;
    condition conditions[DEEPEST_CONDITION + 1]; // the first stands for the file
    int depth;
} preprocessor;

static bool is_defined(const wm_token *name) {
    return name->word->macro || wm_built_in_constant(name);
}

static wm_status evaluate(preprocessor *self, const wm_token *at, const wm_token *end, bool *holds) {
    WM_SCOPED(wm_list_free) wm_tokens tested = {0};
    WM_SCOPED(wm_list_free) wm_tokens expanded = {0};
    for (; at < end; at++) {
        if (!wm_token_is(at, "defined")) {
            WM_APPEND(&tested, *at);
            continue;
        }
        const int open = end - at > 3 && wm_token_is(at + 1, "(") && wm_token_is(at + 3, ")");
        if (end - at < 2 || at[1 + open].kind != WM_TOKEN_NAME)
            return wm_refuse("'defined' takes a name");
        WM_TRY(wm_tokens_split(self->source, is_defined(at + 1 + open) ? "1" : "0", &tested));
        at += 1 + 2 * open;
    }
    WM_TRY(wm_macros_expand(self->source, tested.items, tested.count, &expanded));
    tested.count = 0;
    for (size_t index = 0; index < expanded.count; index++) {
        const wm_token *token = &expanded.items[index];
        if (token->kind == WM_TOKEN_NAME)
            WM_TRY(wm_tokens_split(self->source, wm_token_is(token, "true") ? "1" : "0", &tested));
        else
            WM_APPEND(&tested, *token);
    }
    WM_TRY(wm_tokens_end(self->source, &tested));
    wm_file_reader reader = {.source = self->source, .next = tested.items};
    int64_t value = 0;
    const wm_status status = wm_read_whole_constant(&reader, "the condition", &value);
    wm_text_free(&reader.code);
    WM_TRY(status);
    *holds = value != 0;
    return reader.next->kind == WM_TOKEN_END ? WM_OK : wm_refuse_next(&reader, "the end of the line");
}

static wm_status check_name(const wm_token *word, const wm_token *end) {
    return word + 1 < end && word[1].kind == WM_TOKEN_NAME
               ? WM_OK
               : wm_refuse("'#%s' needs a name", word->word->text);
}

static wm_status read_condition(preprocessor *self, const wm_token *word, const wm_token *end) {
    condition *open = &self->conditions[self->depth];
    if (wm_token_is_any(word, "if ifdef ifndef")) {
        if (self->depth++ == DEEPEST_CONDITION)
            return wm_refuse("'#if' is nested more than %d deep", DEEPEST_CONDITION);
        open[1] = (condition){.line = word->line, .is_decided = !open->is_kept};
        open++;
    } else if (self->depth == 0 || (open->has_else && !wm_token_is(word, "endif"))) {
        return wm_refuse("this '#%s' has no '#if'", word->word->text);
    }
    self->depth -= wm_token_is(word, "endif");
    open->has_else = wm_token_is(word, "else");
    open->is_kept = !open->is_decided;
    if (open->is_kept && wm_token_is_any(word, "if elif")) {
        WM_TRY(evaluate(self, word + 1, end, &open->is_kept));
    } else if (open->is_kept && wm_token_is_any(word, "ifdef ifndef")) {
        WM_TRY(check_name(word, end));
        open->is_kept = is_defined(word + 1) == wm_token_is(word, "ifdef");
    }
    open->is_decided |= open->is_kept;
    return WM_OK;
}

// These change no result, so they are dropped.
static bool is_hint(const wm_token *word, const wm_token *end) {
    return (end - word > 1 && wm_token_is_any(word + 1, "unroll nounroll")) ||
           (end - word > 3 && wm_token_is(word + 2, "EXTENSION") && wm_token_is(word + 3, "cl_khr_fp64"));
}

static wm_status obey(preprocessor *self, const wm_token *word, const wm_token *end) {
    if (word < end && wm_token_is_any(word, "if ifdef ifndef elif else endif"))
        return read_condition(self, word, end);
    if (word == end || !self->conditions[self->depth].is_kept ||
        (wm_token_is(word, "pragma") && is_hint(word, end)))
        return WM_OK;
    if (wm_token_is(word, "error"))
        return wm_refuse("the file stops at this '#error'");
    if (!wm_token_is_any(word, "define undef"))
        return wm_refuse("a calc's file cannot use '#%s'", word->word->text);
    WM_TRY(check_name(word, end));
    word[1].word->macro = NULL;
    return wm_token_is(word, "define") ? wm_macro_define(self->source, word + 1, end) : WM_OK;
}

static bool opens_directive(const wm_token *token) {
    return token->starts_line && wm_token_is(token, "#");
}

wm_status wm_preprocess(wm_calc_source *source, const char *text, wm_tokens *result) {
    preprocessor self = {.source = source, .conditions = {{.is_kept = true}}};
    WM_SCOPED(wm_list_free) wm_tokens written = {0};
    source->line = 1;
    WM_TRY(wm_tokens_split(source, text, &written));
    const wm_token *tokens = written.items;
    for (size_t first = 0, end = 1; first < written.count; first = end++) {
        const bool is_directive = opens_directive(&tokens[first]);
        while (end < written.count &&
               !(is_directive ? tokens[end].starts_line : opens_directive(&tokens[end])))
            end++;
        source->line = tokens[first].line;
        if (is_directive)
            WM_TRY(obey(&self, tokens + first + 1, tokens + end));
        else if (self.conditions[self.depth].is_kept)
            WM_TRY(wm_macros_expand(source, tokens + first, end - first, result));
    }
    if (self.depth == 0)
        return WM_OK;
    source->line = self.conditions[self.depth].line;
    return wm_refuse("this '#if' has no '#endif'");
}
