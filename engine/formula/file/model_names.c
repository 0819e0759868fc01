// The names that a block gets from the case and the model. Their use tells what the calc reads and writes.
#include "engine/expression/tree.h"
#include "engine/formula/file/reader.h"

#include <stdio.h>

enum { NAME_SIZE = 160 };

static void print_quantity(wm_file_reader *self, bool is_result, wm_reference reference, wm_value *value) {
    const wm_calc_context *context = self->translator->context;
    wm_text_print(&self->code, "calc_%s->%s", is_result ? "results" : "inputs",
                  wm_calc_member(context, reference.quantity, reference.axis).characters);
    value->type =
        context->quantities[reference.quantity].is_vector && reference.axis < 0 ? self->vector : self->real;
    value->is_place = is_result;
}

static wm_status use_sum(wm_file_reader *self, const wm_token *owner, const wm_token *name, wm_value *value) {
    const bool is_vector = wm_token_is(owner, "vector_sum");
    wm_file_sum *sum = self->sums, *end = sum + self->sum_count;
    while (sum < end && (sum->owner->word != owner->word || sum->name->word != name->word))
        sum++;
    if (sum == end) {
        const char *member = wm_arena_print(&self->source->arena, "sum%d", self->sum_count);
        WM_TRY_MEMORY(member);
        WM_TRY(wm_translator_add_sum(self->translator, member, is_vector));
        self->sums[self->sum_count++] = (wm_file_sum){owner, name, member, false};
    }
    sum->in_pair |= self->routine->block != WM_AT_POINT;
    wm_text_print(&self->code, "calc_results->%s", sum->member);
    value->type = is_vector ? self->vector : self->real;
    value->is_place = true;
    return WM_OK;
}

static wm_status use_target(wm_file_reader *self, const char *owner, const char *name, wm_value *value) {
    const bool is_rate = strcmp(owner, "rate") == 0;
    if (self->routine->block != WM_AT_POINT || is_rate != (self->translator->code->action == WM_ADDS_RATES))
        return wm_refuse("'%s.%s' belongs in the block %s", owner, name,
                         is_rate ? "'rates'" : "'set' or 'after_step'");
    wm_reference target;
    WM_TRY(wm_translator_write(self->translator, name, &target));
    print_quantity(self, true, target, value);
    return WM_OK;
}

static wm_status use_quantity(wm_file_reader *self, const char *owner, const char *name, wm_value *value) {
    const wm_calc_context *context = self->translator->context;
    char whole[NAME_SIZE];
    snprintf(whole, sizeof whole, "%.1s.%.140s", owner, name);
    const wm_reference reference = wm_translator_find(context, whole);
    if (reference.quantity < 0) {
        wm_suggestion suggestion = {.word = *owner == 'a' ? name : whole};
        wm_translator_suggest(context, &suggestion);
        return wm_refuse("unknown name '%s'%s", whole, suggestion.text);
    }
    print_quantity(self, false, reference, value);
    return wm_translator_read(self->translator, whole, reference, self->routine->block);
}

wm_status wm_read_model_member(wm_file_reader *self, wm_value *value) {
    const wm_token *owner = wm_take(self);
    const char *text = owner->word->text;
    if (wm_token_is(wm_take(self), "->"))
        return wm_refuse("write '%s.', not '%s->'", text, text);
    const wm_token *name = wm_take(self);
    if (name->kind != WM_TOKEN_NAME)
        return wm_refuse("a name is missing after '%s.'", text);
    if (strstr(text, "sum"))
        return use_sum(self, owner, name, value);
    return text[1] ? use_target(self, text, name->word->text, value)
                   : use_quantity(self, text, name->word->text, value);
}

// A parameter or a constant is worked out once, at the start of the block. Leaves `code` NULL for other
// names.
static wm_status find_parameter(wm_file_reader *self, const wm_token *name, const char **code) {
    const char *text = name->word->text;
    for (size_t index = 0; index < self->parameters.count; index++)
        if (self->parameters.items[index].word == name->word) {
            *code = self->parameters.items[index].code;
            return WM_OK;
        }
    wm_term term = {0};
    WM_TRY(wm_translator_parameter(self->translator, text, self->routine->block, &term));
    if (wm_token_is_any(name, "pi c0 eps0 mu0"))
        WM_TRY(wm_expression_parse(&(wm_scope){.arena = self->translator->context->arena}, text, &term));
    if (!term.expression)
        return WM_OK;
    WM_TRY(wm_make_name(self, text, code));
    WM_APPEND(&self->parameters, (wm_symbol){.word = name->word, .code = *code});
    wm_text_print(&self->constants, " const real %s = ", *code);
    WM_TRY_CONTEXT(wm_translator_emit(self->translator, term.expression, &self->constants), "'%s'", text);
    wm_text_print(&self->constants, ";");
    return wm_add_cost(self, (wm_cost){.size = term.expression->size});
}

wm_status wm_use_model_name(wm_file_reader *self, const wm_token *name, wm_value *value) {
    const wm_calc_context *context = self->translator->context;
    const char *code = wm_token_is_any(name, "x y z t") ? name->word->text : NULL;
    if (!code)
        WM_TRY(find_parameter(self, name, &code));
    if (code) {
        wm_text_print(&self->code, "%s", code);
        value->type = self->real;
        return WM_OK;
    }
    const wm_reference reference = wm_translator_find(context, name->word->text);
    if (reference.quantity < 0 ||
        (wm_find_symbol(name) &&
         !(context->quantities[reference.quantity].blocks >> self->routine->block & 1)))
        return WM_OK;
    print_quantity(self, false, reference, value);
    return wm_translator_read(self->translator, name->word->text, reference, self->routine->block);
}
