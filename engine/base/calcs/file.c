// A calc's file: OpenCL C, in which blocks such as `with_fluid { ... }` become functions and names such as
// `b.density` become members of their arguments. Those names also tell what the calc reads and writes. Every
// line keeps its number.
#include "engine/base/build_log.h"
#include "engine/base/calcs/tokens.h"
#include "engine/base/calcs/translator.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 160, NO_BLOCK = -1 };

typedef WM_LIST(wm_token) token_list;

typedef struct file_sum {
    char member[NAME_SIZE];
    int line;
    bool in_pair;
} file_sum;

typedef struct file_reader {
    wm_translator *translator;
    wm_token token, previous;
    int depth, opened_at; // of braces, and the line of the outermost
    int block;
    wm_text declarations, body; // of the block
    token_list names;           // that the block has met
    token_list helpers, macros;
    WM_LIST(file_sum) sums;
} file_reader;

static bool is_listed(const token_list *list, const wm_token *token) {
    for (const wm_token *known = list->items; known < list->items + list->count; known++)
        if (known->length == token->length && strncmp(known->start, token->start, (size_t)token->length) == 0)
            return true;
    return false;
}

static bool is_any(const wm_token *token, const char *const *words) {
    while (*words && !wm_token_is(token, *words))
        words++;
    return *words != NULL;
}

static wm_text *output(file_reader *self) {
    return self->block == NO_BLOCK ? &self->translator->functions : &self->body;
}

static void copy_gap(file_reader *self) {
    wm_text_append(output(self), self->token.gap, (size_t)(self->token.start - self->token.gap));
}

static void copy_token(file_reader *self) {
    wm_text_append(output(self), self->token.start, (size_t)self->token.length);
}

static void step_on(file_reader *self) {
    self->previous = self->token;
    self->token = wm_token_after(&self->previous);
    copy_gap(self);
}

static wm_status open_block(file_reader *self, const char *name) {
    static const char *const pair_blocks[WM_CALC_BLOCKS] = {"", "with_fluid", "with_walls"};
    wm_calc_code *code = self->translator->code;
    wm_suggestion suggestion = {.word = name};
    for (int block = WM_WITH_FLUID; block < WM_CALC_BLOCKS; block++) {
        wm_suggestion_offer(&suggestion, pair_blocks[block]);
        self->block = strcmp(name, pair_blocks[block]) == 0 ? block : self->block;
    }
    for (int action = 0; action < WM_CALC_ACTIONS; action++) {
        wm_suggestion_offer(&suggestion, wm_calc_action_names[action]);
        if (strcmp(name, wm_calc_action_names[action]) == 0) {
            self->block = WM_AT_POINT;
            code->action = (wm_calc_action)action;
        }
    }
    if (self->block == NO_BLOCK)
        return wm_refuse("unknown block '%s'%s", name,
                         suggestion.rank > 0
                             ? suggestion.text
                             : "; expected one of: with_fluid, with_walls, rates, set, after_step");
    if (self->block != WM_AT_POINT && !self->translator->context->has_pairs)
        return wm_refuse("a calc on a grid is pointwise, so it has no block '%s'", name);
    if (code->has_block[self->block])
        return wm_refuse("a file has only one block %s",
                         self->block == WM_AT_POINT ? "'rates', 'set' or 'after_step'" : "of this name");
    wm_translator_open(self->translator, (wm_calc_block)self->block);
    return WM_OK;
}

// The user's braces stay inside the function's, so that a local variable may hide any declared name.
static wm_status close_block(file_reader *self) {
    WM_TRY(wm_text_status(&self->declarations));
    WM_TRY(wm_text_status(&self->body));
    wm_text_print(&self->translator->functions, "%s %s }", wm_text_string(&self->declarations),
                  wm_text_string(&self->body));
    wm_text_free(&self->declarations);
    wm_text_free(&self->body);
    self->names.count = 0;
    self->block = NO_BLOCK;
    return WM_OK;
}

static wm_status use_sum(file_reader *self, const char *owner, const char *name) {
    file_sum sum = {.line = self->token.line};
    snprintf(sum.member, sizeof sum.member, "%.10s_%.140s", owner, name);
    size_t index = 0;
    while (index < self->sums.count && strcmp(self->sums.items[index].member, sum.member) != 0)
        index++;
    if (index == self->sums.count) {
        WM_TRY(wm_translator_add_sum(self->translator, sum.member, strcmp(owner, "vector_sum") == 0));
        WM_APPEND(&self->sums, sum);
    }
    self->sums.items[index].in_pair |= self->block != WM_AT_POINT;
    wm_text_print(&self->body, "calc_results->%s", sum.member);
    return WM_OK;
}

static wm_status use_target(file_reader *self, const char *owner, const char *name) {
    const bool is_rate = strcmp(owner, "rate") == 0;
    if (self->block != WM_AT_POINT || is_rate != (self->translator->code->action == WM_ADDS_RATES))
        return wm_refuse("'%s.%s' belongs in the block %s", owner, name,
                         is_rate ? "'rates'" : "'set' or 'after_step'");
    wm_reference target;
    WM_TRY(wm_translator_write(self->translator, name, &target));
    wm_text_print(&self->body, "calc_results->%s",
                  wm_calc_member(self->translator->context, target.quantity, target.axis).characters);
    return WM_OK;
}

static wm_status use_quantity(file_reader *self, const char *owner, const char *name) {
    const wm_calc_context *context = self->translator->context;
    char whole[NAME_SIZE];
    snprintf(whole, sizeof whole, "%.1s.%.140s", owner, name);
    const wm_reference reference = wm_translator_find(context, whole);
    if (reference.quantity < 0) {
        wm_suggestion suggestion = {.word = *owner == 'a' ? name : whole};
        wm_translator_suggest(context, &suggestion);
        return wm_refuse("unknown name '%s'%s", whole, suggestion.text);
    }
    WM_TRY(wm_translator_read(self->translator, whole, reference, (wm_calc_block)self->block));
    wm_text_print(&self->body, "calc_inputs->%s",
                  wm_calc_member(context, reference.quantity, reference.axis).characters);
    return WM_OK;
}

static wm_status use_member(file_reader *self, const char *owner) {
    step_on(self);
    if (wm_token_is(&self->token, "->"))
        return wm_refuse("write '%s.', not '%s->'", owner, owner);
    step_on(self);
    if (self->token.kind != WM_TOKEN_NAME)
        return wm_refuse("a name is missing after '%s.'", owner);
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", self->token.length, self->token.start);
    if (strstr(owner, "sum"))
        return use_sum(self, owner, name);
    return owner[1] ? use_target(self, owner, name) : use_quantity(self, owner, name);
}

// A parameter, a constant or a quantity becomes a variable of the block. Other names are the compiler's.
static wm_status declare(file_reader *self, const char *name) {
    wm_translator *translator = self->translator;
    const wm_calc_context *context = translator->context;
    const wm_calc_block block = (wm_calc_block)self->block;
    wm_term term = {0};
    WM_TRY(wm_translator_parameter(translator, name, block, &term));
    if (is_any(&self->token, (const char *[]){"pi", "c0", "eps0", "mu0", NULL}))
        WM_TRY(wm_expression_parse(&(wm_scope){.arena = context->arena}, name, &term));
    if (term.expression) {
        wm_text_print(&self->declarations, " const real %s = ", name);
        WM_TRY_CONTEXT(wm_translator_emit(translator, term.expression, &self->declarations), "'%s'", name);
        wm_text_print(&self->declarations, ";");
        return WM_OK;
    }
    const wm_reference reference = wm_translator_find(context, name);
    if (wm_name_is_reserved(name) || reference.quantity < 0 ||
        !(context->quantities[reference.quantity].blocks >> block & 1))
        return WM_OK;
    wm_text_print(&self->declarations, " const %s %s = calc_inputs->%s;",
                  context->quantities[reference.quantity].is_vector && reference.axis < 0 ? "vector" : "real",
                  name, wm_calc_member(context, reference.quantity, reference.axis).characters);
    return wm_translator_read(translator, name, reference, block);
}

static wm_status read_name_in_block(file_reader *self, const char *name, const wm_token *next) {
    if ((wm_token_is(next, ".") || wm_token_is(next, "->")) &&
        is_any(&self->token, (const char *[]){"a", "b", "sum", "vector_sum", "rate", "set", NULL}))
        return use_member(self, name);
    copy_token(self);
    if (wm_token_is(next, "(") || is_listed(&self->names, &self->token))
        return WM_OK;
    WM_APPEND(&self->names, self->token);
    const bool is_local = is_any(&self->previous, (const char *[]){"real", "vector", "int", "bool", NULL});
    return is_local ? WM_OK : declare(self, name);
}

static wm_status read_name(file_reader *self) {
    const wm_token *token = &self->token, *previous = &self->previous, next = wm_token_after(token);
    const bool at_top = self->depth == 0 && !token->in_directive;
    const bool is_member = is_any(previous, (const char *[]){".", "->", NULL});
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%.*s", token->length, token->start);
    if (wm_token_is(previous, "#") && is_any(token, (const char *[]){"include", "line", NULL}))
        return wm_refuse("a calc's file cannot use '#%s'", name);
    if (token->in_directive && wm_token_is(previous, "define"))
        WM_APPEND(&self->macros, *token);
    const bool follows_type = previous->kind == WM_TOKEN_NAME && !previous->in_directive;
    if (at_top && !follows_type && wm_token_is(&next, "{") && !wm_token_is(token, "enum"))
        return open_block(self, name);
    if (at_top && follows_type && wm_token_is(&next, "(") && name[0] != '_')
        WM_APPEND(&self->helpers, *token);
    // The file's functions get names of their own, which cannot clash with the engine's or another file's.
    if (!is_member && wm_token_is(&next, "(") && is_listed(&self->helpers, token))
        wm_text_print(output(self), "%s__", self->translator->code->identifier);
    if (self->block != NO_BLOCK && !is_member)
        return read_name_in_block(self, name, &next);
    copy_token(self);
    return WM_OK;
}

static wm_status read_token(file_reader *self) {
    const wm_token *token = &self->token;
    if (token->kind == WM_TOKEN_OPEN_COMMENT)
        return wm_refuse("this comment never ends");
    if (token->kind == WM_TOKEN_NAME)
        return read_name(self);
    // Otherwise 0.5 would be a double.
    if (token->kind == WM_TOKEN_FRACTION)
        wm_text_print(output(self), " REAL(%.*s)", token->length, token->start);
    else
        copy_token(self);
    if (token->in_directive)
        return WM_OK;
    if (wm_token_is(token, "{") && self->depth++ == 0)
        self->opened_at = token->line;
    if (!wm_token_is(token, "}"))
        return WM_OK;
    if (self->depth == 0)
        return wm_refuse("this '}' has no '{'");
    return --self->depth == 0 && self->block != NO_BLOCK ? close_block(self) : WM_OK;
}

static wm_status check_whole(const file_reader *self) {
    const wm_calc_code *code = self->translator->code;
    const char *path = code->calc->file_path;
    if (self->depth > 0)
        return wm_refuse_at(((wm_location){path, self->opened_at, 0}), "this '{' has no '}'");
    for (const file_sum *sum = self->sums.items; sum < self->sums.items + self->sums.count; sum++) {
        const int owner = sum->member[0] == 's' ? (int)strlen("sum") : (int)strlen("vector_sum");
        if (!sum->in_pair)
            return wm_refuse_at(((wm_location){path, sum->line, 0}),
                                "neither 'with_fluid' nor 'with_walls' adds to '%.*s.%s'", owner, sum->member,
                                sum->member + owner + 1);
    }
    for (int index = 0; index < self->translator->context->quantity_count; index++)
        if (code->written[index])
            return WM_OK;
    return wm_refuse_at(
        ((wm_location){.file = path}),
        "the file changes no property; it needs a block such as 'rates { rate.NAME += 1; }' or "
        "'set { set.NAME = 1; }'");
}

static wm_status translate(file_reader *self) {
    const wm_calc_code *code = self->translator->code;
    wm_text *functions = &self->translator->functions;
    wm_build_log_mark_input(functions, code->identifier, code->calc->file_path);
    self->token = wm_token_first(code->calc->file_text);
    for (copy_gap(self); self->token.kind != WM_TOKEN_END; step_on(self)) {
        const wm_status status = read_token(self);
        WM_TRY(wm_error_place(status, (wm_location){code->calc->file_path, self->token.line, 0}));
    }
    // An unfinished declaration must fail within the file, not in what follows it.
    wm_text_print(functions, "\n\ntypedef int %s_end_of_file;\n#line 1 \"generated\"\n", code->identifier);
    for (const wm_token *macro = self->macros.items; macro < self->macros.items + self->macros.count; macro++)
        wm_text_print(functions, "#undef %.*s\n", macro->length, macro->start);
    return check_whole(self);
}

wm_status wm_translate_file(wm_translator *self) {
    file_reader reader = {.translator = self, .block = NO_BLOCK, .previous = {.start = ""}};
    const wm_status status = translate(&reader);
    wm_text_free(&reader.declarations);
    wm_text_free(&reader.body);
    free(reader.names.items);
    free(reader.helpers.items);
    free(reader.macros.items);
    free(reader.sums.items);
    return status;
}
