// Macros as in C, without `#` and `...`.
#include "engine/formula/file/tokens.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_PARAMETERS = 32, DEEPEST_ARGUMENT = 64, MOST_STEPS = 2000000, PASTED_SIZE = 512 };

typedef struct wm_macro {
    bool takes_arguments, is_expanding;
    const wm_word *parameters[MOST_PARAMETERS];
    int parameter_count;
    wm_token *body;
    size_t length;
} wm_macro;

typedef struct expander {
    wm_calc_source *source;
    int depth;
    // Last token first. One of the kind WM_TOKEN_END marks where the expansion of its word ends.
    wm_tokens pending;
    wm_tokens arguments[MOST_PARAMETERS], replacement;
} expander;

static wm_status read_parameters(wm_macro *macro, const wm_token **next, const wm_token *end) {
    const wm_token *at = *next + 1;
    for (bool more = at == end || !wm_token_is(at, ")"); more; at += more) {
        if (end - at < 2 || at->kind != WM_TOKEN_NAME || !wm_token_is_any(at + 1, ", )"))
            return wm_refuse("a macro's parameters are names, as in '#define AREA(w, h) ((w) * (h))'");
        if (macro->parameter_count == MOST_PARAMETERS)
            return wm_refuse("a macro may have at most %d parameters", MOST_PARAMETERS);
        macro->parameters[macro->parameter_count++] = at++->word;
        more = wm_token_is(at, ",");
    }
    *next = at + 1;
    return WM_OK;
}

wm_status wm_macro_define(wm_calc_source *source, const wm_token *tokens, const wm_token *end) {
    wm_macro *macro = NULL;
    WM_TAKE(&source->arena, macro, 1);
    const wm_token *body = tokens + 1;
    macro->takes_arguments = body < end && wm_token_is(body, "(") && !body->follows_space;
    if (macro->takes_arguments)
        WM_TRY(read_parameters(macro, &body, end));
    macro->length = (size_t)(end - body);
    if (body < end && (wm_token_is(body, "##") || wm_token_is(end - 1, "##")))
        return wm_refuse("'##' needs a token on each side");
    WM_COPY(&source->arena, macro->body, body, macro->length);
    tokens->word->macro = macro;
    return WM_OK;
}

static wm_status count_steps(wm_calc_source *source, size_t steps) {
    source->expansion_steps += steps;
    return source->expansion_steps <= MOST_STEPS
               ? WM_OK
               : wm_refuse("expanding the file's macros takes more than %d steps", MOST_STEPS);
}

static wm_status push(expander *self, const wm_token *tokens, size_t count) {
    WM_TRY(count_steps(self->source, count + 1));
    while (count > 0)
        WM_APPEND(&self->pending, tokens[--count]);
    return WM_OK;
}

// NULL at the end.
static const wm_token *peek(expander *self) {
    for (; self->pending.count > 0; self->pending.count--) {
        const wm_token *next = &self->pending.items[self->pending.count - 1];
        if (next->kind != WM_TOKEN_END)
            return next;
        next->word->macro->is_expanding = false;
    }
    return NULL;
}

static wm_token take(expander *self) {
    wm_token token = self->pending.items[--self->pending.count];
    token.is_expanded |= token.word->macro && token.word->macro->is_expanding;
    return token;
}

static wm_status read_arguments(expander *self, const wm_word *name) {
    const int expected = name->macro->parameter_count;
    for (int index = 0; index < expected; index++)
        self->arguments[index].count = 0;
    take(self);
    for (int index = 0, open = 0; peek(self);) {
        const wm_token token = take(self);
        const bool ends = open == 0 && wm_token_is(&token, ")");
        if (ends && index + 1 >= expected)
            return WM_OK;
        if (ends || index >= expected || (open == 0 && wm_token_is(&token, ",") && ++index == expected))
            return wm_refuse("the macro '%s' takes %d argument%s", name->text, expected,
                             expected == 1 ? "" : "s");
        open += wm_token_is(&token, "(") - wm_token_is(&token, ")");
        if (open > 0 || !wm_token_is(&token, ","))
            WM_APPEND(&self->arguments[index], token);
    }
    return wm_refuse("the arguments of the macro '%s' have no ')'", name->text);
}

// Joins the token at `index` to the one before it.
static wm_status paste(wm_calc_source *source, wm_tokens *tokens, size_t index) {
    char text[PASTED_SIZE];
    const size_t count = tokens->count;
    snprintf(text, sizeof text, "%s%s", tokens->items[index - 1].word->text, tokens->items[index].word->text);
    WM_TRY(wm_tokens_split(source, text, tokens));
    if (tokens->count != count + 1)
        return wm_refuse("'##' makes '%s', which is not one token", text);
    tokens->items[index - 1] = tokens->items[count];
    memmove(tokens->items + index, tokens->items + index + 1, (count - index - 1) * sizeof *tokens->items);
    tokens->count = count - 1;
    return WM_OK;
}

static wm_status expand(wm_calc_source *source, int depth, const wm_token *tokens, size_t count,
                        wm_tokens *expanded);

static wm_status substitute(expander *self, const wm_macro *macro) {
    wm_tokens *result = &self->replacement;
    result->count = 0;
    WM_TRY(count_steps(self->source, macro->length));
    size_t chain = 0; // where the operands of the present run of `##` start
    for (const wm_token *at = macro->body, *end = at + macro->length; at < end; at++) {
        const bool is_pasted = wm_token_is(at, "##");
        at += is_pasted && at + 1 < end;
        const size_t start = result->count;
        chain = is_pasted ? chain : start;
        int index = 0;
        while (index < macro->parameter_count && macro->parameters[index] != at->word)
            index++;
        if (index == macro->parameter_count) {
            WM_APPEND(result, *at);
        } else if (is_pasted || (at + 1 < end && wm_token_is(at + 1, "##"))) {
            WM_TRY(count_steps(self->source, self->arguments[index].count));
            for (size_t item = 0; item < self->arguments[index].count; item++)
                WM_APPEND(result, self->arguments[index].items[item]);
        } else {
            WM_TRY(expand(self->source, self->depth + 1, self->arguments[index].items,
                          self->arguments[index].count, result));
        }
        if (start > chain && result->count > start)
            WM_TRY(paste(self->source, result, start));
    }
    return WM_OK;
}

// In `sum.count` the name is the model's, even if a macro has it too.
static bool follows_owner(const wm_tokens *tokens) {
    return tokens->count >= 2 && wm_token_is(&tokens->items[tokens->count - 1], ".") &&
           wm_token_is_any(&tokens->items[tokens->count - 2], WM_CALC_OWNERS);
}

static wm_status run(expander *self, wm_tokens *expanded) {
    while (peek(self)) {
        const wm_token token = take(self);
        wm_macro *macro = token.is_expanded || follows_owner(expanded) ? NULL : token.word->macro;
        if (self->depth == 0)
            self->source->line = token.line;
        const wm_token *next = macro && macro->takes_arguments ? peek(self) : NULL;
        if (!macro || (macro->takes_arguments && !(next && wm_token_is(next, "(")))) {
            WM_APPEND(expanded, token);
            continue;
        }
        if (macro->takes_arguments)
            WM_TRY(read_arguments(self, token.word));
        WM_TRY(substitute(self, macro));
        for (size_t index = 0; index < self->replacement.count; index++)
            self->replacement.items[index].line = token.line;
        WM_APPEND(&self->pending, (wm_token){.word = token.word});
        WM_TRY(push(self, self->replacement.items, self->replacement.count));
        macro->is_expanding = true;
    }
    return WM_OK;
}

static wm_status expand(wm_calc_source *source, int depth, const wm_token *tokens, size_t count,
                        wm_tokens *expanded) {
    if (depth > DEEPEST_ARGUMENT)
        return wm_refuse("macros are nested more than %d deep", DEEPEST_ARGUMENT);
    expander self = {.source = source, .depth = depth};
    wm_status status = push(&self, tokens, count);
    if (status == WM_OK)
        status = run(&self, expanded);
    free(self.pending.items);
    free(self.replacement.items);
    for (int index = 0; index < MOST_PARAMETERS; index++)
        free(self.arguments[index].items);
    return status;
}

wm_status wm_macros_expand(wm_calc_source *source, const wm_token *tokens, size_t count,
                           wm_tokens *expanded) {
    return expand(source, 0, tokens, count, expanded);
}
