#include "engine/formula/file/reader.h"

#include <stdio.h>

static const char keywords[] =
    "if else for while do switch case default break continue return sizeof struct enum "
    "typedef const static inline signed unsigned real vector true false";

const wm_token *wm_take(wm_file_reader *self) {
    const wm_token *token = self->next;
    self->source->line = token->line;
    self->next += token->kind != WM_TOKEN_END;
    return token;
}

bool wm_take_if(wm_file_reader *self, const char *text) {
    return wm_token_is(self->next, text) && wm_take(self);
}

wm_status wm_refuse_next(wm_file_reader *self, const char *expected) {
    const wm_token *token = wm_take(self);
    if (token->kind == WM_TOKEN_END)
        return wm_refuse("%s is missing at the end", expected);
    if (wm_token_is_any(token, "* & ->"))
        return wm_refuse("expected %s, not '%s'; a calc has no pointers%s", expected, token->word->text,
                         wm_token_is(token, "*") ? ", and a power is pow(x, y)" : "");
    if ((unsigned char)token->word->text[0] < ' ')
        return wm_refuse("expected %s, not the control character %d", expected, token->word->text[0]);
    return wm_refuse("expected %s, not '%s'", expected, token->word->text);
}

wm_status wm_expect(wm_file_reader *self, const char *text) {
    char quoted[16];
    if (wm_take_if(self, text))
        return WM_OK;
    if (strcmp(text, ";") == 0 && self->next->line > self->source->line)
        return wm_refuse("a ';' is missing at the end of this line");
    snprintf(quoted, sizeof quoted, "'%s'", text);
    return wm_refuse_next(self, quoted);
}

wm_status wm_expect_name(wm_file_reader *self, const wm_token **name) {
    *name = self->next;
    if (self->next->kind != WM_TOKEN_NAME || wm_token_is_any(self->next, keywords) ||
        wm_type_named(self->next->word->text))
        return wm_refuse_next(self, "a name");
    wm_take(self);
    return WM_OK;
}

wm_status wm_descend(wm_file_reader *self) {
    return ++self->depth <= WM_DEEPEST_NESTING
               ? WM_OK
               : wm_refuse("the code is nested more than %d deep", WM_DEEPEST_NESTING);
}

wm_status wm_add_cost(wm_file_reader *self, wm_cost cost) {
    if (!self->routine)
        return WM_OK;
    self->cost.work += cost.work;
    self->cost.size += cost.size;
    self->cost.private_bytes += cost.private_bytes;
    self->cost.can_fault |= cost.can_fault;
    self->cost.has_guarded_loop |= cost.has_guarded_loop;
    const bool is_pair = self->routine->block != WM_AT_POINT;
    const int most_work = is_pair ? WM_MOST_PAIR_WORK : WM_MOST_POINT_WORK;
    if (self->cost.work > most_work)
        return wm_refuse("with its loops and calls, '%s' takes more than %d operations for one %s",
                         self->routine->name->word->text, most_work, is_pair ? "pair" : "point");
    if (self->cost.size > WM_MOST_CODE)
        return wm_refuse("with the functions that it calls, '%s' is longer than %d operations",
                         self->routine->name->word->text, WM_MOST_CODE);
    const size_t before = self->routine->is_block ? self->translator->context->private_bytes : 0;
    if (before + (size_t)self->cost.private_bytes > WM_MOST_PRIVATE_BYTES)
        return wm_refuse(
            "the local arrays and structs of a case's calcs may take at most %d KiB; put a table "
            "outside the blocks, as 'constant'",
            WM_MOST_PRIVATE_BYTES >> 10);
    return WM_OK;
}

void wm_insert_code(wm_file_reader *self, size_t at, const char *text) {
    wm_text *code = &self->code;
    const size_t length = strlen(text);
    wm_text_append(code, text, length);
    if (length == 0 || code->out_of_memory)
        return;
    memmove(code->characters + at + length, code->characters + at, code->length - length - at);
    memcpy(code->characters + at, text, length); // NOLINT(bugprone-not-null-terminated-result)
}

void wm_wrap_code(wm_file_reader *self, const wm_value *value, size_t end, const char *before,
                  const char *after) {
    wm_insert_code(self, end, after);
    wm_insert_code(self, value->start, before);
}

void wm_cut_code(wm_file_reader *self, size_t length) {
    if (length < self->code.length)
        self->code.characters[self->code.length = length] = '\0';
}

void wm_keep_line(wm_file_reader *self) {
    for (; self->code_line < self->next->line; self->code_line++)
        wm_text_append(&self->code, "\n", 1);
}

// No name of the engine, of OpenCL or of another calc starts like these.
wm_status wm_make_name(wm_file_reader *self, const char *stem, const char **code) {
    WM_TRY_MEMORY(*code = wm_arena_print(&self->source->arena, "%.*s_%d_%.24s",
                                         (int)strcspn(self->translator->code->identifier, "_"),
                                         self->translator->code->identifier, ++self->name_count, stem));
    return WM_OK;
}

wm_status wm_declare(wm_file_reader *self, const wm_symbol *symbol) {
    wm_word *word = symbol->word;
    if (word->symbol && word->symbol->scope == self->scope)
        return wm_refuse("'%s' is declared twice", word->text);
    wm_symbol *kept = NULL;
    WM_COPY(&self->source->arena, kept, symbol, 1);
    kept->scope = self->scope;
    kept->hidden = word->symbol;
    kept->earlier = self->symbols;
    word->symbol = self->symbols = kept;
    return kept->code ? WM_OK : wm_make_name(self, word->text, &kept->code);
}

wm_symbol *wm_find_symbol(const wm_token *name) {
    wm_symbol *symbol = name->word->symbol;
    return symbol && symbol->declared_at < name ? symbol : NULL;
}

wm_routine *wm_find_function(const wm_token *name) {
    wm_routine *function = name->word->function;
    return function && function->name < name ? function : NULL;
}

void wm_leave_scope(wm_file_reader *self) {
    for (; self->symbols && self->symbols->scope == self->scope; self->symbols = self->symbols->earlier)
        self->symbols->word->symbol = self->symbols->hidden;
    self->scope--;
}
