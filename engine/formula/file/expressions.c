// The grammar of expressions.
#include "engine/formula/file/reader.h"

#include <stdio.h>

enum { PART_SIZE = 192 };

static wm_status read_unary(wm_file_reader *self, wm_value *value);

static wm_status refuse_name(const wm_file_reader *self, const wm_token *name) {
    wm_suggestion suggestion = {.word = name->word->text};
    for (const wm_symbol *symbol = self->symbols; symbol; symbol = symbol->earlier)
        wm_suggestion_offer(&suggestion, symbol->word->text);
    if (!self->routine || !self->routine->is_block)
        return wm_refuse("unknown name '%s'%s", suggestion.word,
                         suggestion.rank > 0
                             ? suggestion.text
                             : "; only blocks see the names of the case, so pass it as an argument");
    const wm_calc_context *context = self->translator->context;
    wm_translator_suggest(context, &suggestion);
    for (size_t index = 0; index < context->user->parameters.name_count; index++)
        wm_suggestion_offer(&suggestion, context->user->parameters.names[index]);
    return wm_refuse("unknown name '%s'%s", suggestion.word, suggestion.text);
}

static wm_status read_name(wm_file_reader *self, wm_value *value) {
    const bool in_block = self->routine && self->routine->is_block;
    if (wm_token_is(self->next + 1, "("))
        return wm_read_call(self, value);
    if (in_block && wm_token_is_any(self->next, WM_CALC_OWNERS) && wm_token_is_any(self->next + 1, ". ->"))
        return wm_read_model_member(self, value);
    const wm_token *name = NULL;
    WM_TRY(wm_expect_name(self, &name));
    wm_symbol *symbol = wm_find_symbol(name);
    if (in_block && !(symbol && symbol->scope > 0))
        WM_TRY(wm_use_model_name(self, name, value));
    if (value->type)
        return WM_OK;
    if (!symbol) {
        wm_text_print(&self->code, "%s", name->word->text);
        value->is_constant = true;
        return (value->type = wm_built_in_constant(name)) ? WM_OK : refuse_name(self, name);
    }
    if (symbol->is_type)
        return wm_refuse("'%s' is a type, not a value", name->word->text);
    *value = (wm_value){symbol->type, value->start, .is_constant = symbol->is_table, .is_place = true};
    if (symbol->is_known)
        wm_make_known(self, value, symbol->type, (uint64_t)symbol->number);
    else if (symbol->definition && !self->routine)
        wm_text_print(&self->code, "((%s)(%s))", symbol->type->code, symbol->definition);
    else
        wm_text_print(&self->code, "%s", symbol->code);
    value->is_const = symbol->is_const;
    value->symbol = symbol;
    return wm_add_cost(self,
                       (wm_cost){.work = symbol->type->form == WM_FORM_STRUCT ? symbol->type->bytes / 4 : 0});
}

static wm_status read_primary(wm_file_reader *self, wm_value *value) {
    if (wm_token_is_any(self->next, "true false")) {
        wm_make_known(self, value, &wm_int_type, wm_token_is(wm_take(self), "true"));
        return WM_OK;
    }
    if (self->next->kind != WM_TOKEN_MARK && self->next->kind != WM_TOKEN_END)
        return self->next->kind == WM_TOKEN_NAME ? read_name(self, value) : wm_read_literal(self, value);
    if (!wm_take_if(self, "("))
        return wm_refuse_next(self, "a value");
    WM_TRY(wm_read_full_expression(self, value));
    wm_wrap_code(self, value, self->code.length, "(", ")");
    return wm_expect(self, ")");
}

static wm_status take_part(wm_file_reader *self, wm_value *value, const wm_value *index,
                           const wm_value_type *type) {
    const wm_value parts[] = {*value, index ? *index : *value};
    WM_TRY(wm_combine(self, parts, 2, value));
    *value = (wm_value){type,
                        value->start,
                        value->height,
                        .is_place = parts->is_place,
                        .is_const = parts->is_const,
                        .has_effect = value->has_effect,
                        .symbol = parts->symbol,
                        .is_part = true};
    return WM_OK;
}

static wm_status read_index(wm_file_reader *self, wm_value *value) {
    const wm_value_type *type = value->type;
    if (!type->element)
        return wm_refuse("only an array or a vector takes an index, not %s", type->name);
    // Clang counts on from the first of them, which can lead out of the vector.
    if (value->is_picked)
        return wm_refuse("components that were picked take no index");
    wm_value index;
    WM_TRY(wm_read_full_expression(self, &index));
    if (index.type->form != WM_FORM_WHOLE)
        return wm_refuse("an index must be a whole number, not %s; cast it with (int)", index.type->name);
    const bool is_passed = value->symbol && value->symbol->is_reference && !value->is_part;
    if (index.is_known && !is_passed) {
        if (index.number < 0 || index.number >= type->length)
            return wm_refuse("the index %" PRId64 " is not within 0 to %d", index.number, type->length - 1);
        wm_wrap_code(self, &index, self->code.length, "[", "]");
    } else {
        wm_insert_code(self, index.start, "[calc_index(");
        if (is_passed)
            wm_text_print(&self->code, ", length_%s", value->symbol->code);
        else
            wm_text_print(&self->code, ", %d", type->length);
        wm_text_print(&self->code, ", calc_guard, %d)]", self->source->line);
        // The compiler then drops the guard, and the model need not carry its fault.
        const wm_symbol *counter = index.symbol && index.symbol->is_counter ? index.symbol : NULL;
        const bool is_within =
            counter && !is_passed && counter->lowest >= 0 && counter->highest < type->length;
        WM_TRY(wm_add_cost(self, (wm_cost){.can_fault = !is_within}));
    }
    WM_TRY(take_part(self, value, &index, type->element));
    return wm_expect(self, "]");
}

// As in `.x`, `.yx` and `.s01`. The fourth place of a vector of three holds nothing, so it cannot be named.
static int count_components(const char *name, int length) {
    const char *letters = *name == 's' || *name == 'S' ? (name++, "0123") : "xyzw";
    int count = 0;
    for (; name[count]; count++)
        if (count == 4 || !memchr(letters, name[count], (size_t)length))
            return 0;
    return count;
}

static wm_status read_member(wm_file_reader *self, wm_value *value) {
    const wm_value_type *type = value->type;
    const wm_token *name = NULL;
    WM_TRY(wm_expect_name(self, &name));
    for (int index = 0; type->members && index < type->length; index++)
        if (type->members[index].name == name->word) {
            wm_text_print(&self->code, ".member_%s", name->word->text);
            return take_part(self, value, NULL, type->members[index].type);
        }
    const int count = type->form == WM_FORM_VECTOR ? count_components(name->word->text, type->length) : 0;
    if (count == 0)
        return wm_refuse("%s has no '.%s'", type->name, name->word->text);
    wm_text_print(&self->code, ".%s", name->word->text);
    WM_TRY(take_part(self, value, NULL, wm_vector_type(type->element, count)));
    value->is_picked = true;
    return WM_OK;
}

static wm_status read_postfixes(wm_file_reader *self, wm_value *value) {
    while (wm_token_is_any(self->next, "[ . ++ --")) {
        const wm_token *mark = wm_take(self);
        WM_TRY(wm_token_is(mark, "[")   ? read_index(self, value)
               : wm_token_is(mark, ".") ? read_member(self, value)
                                        : wm_apply_step(self, mark->word->text, true, value));
    }
    return WM_OK;
}

// `(vector)(x, y)`, after its second '('.
static wm_status read_vector(wm_file_reader *self, const wm_value_type *type, wm_value *value) {
    wm_value parts[WM_MOST_PARAMETERS];
    int count = 0, components = 0;
    WM_TRY(wm_read_arguments(self, parts, &count));
    for (int index = 0; index < count; index++) {
        if (!wm_is_number(parts[index].type) &&
            (parts[index].type->form != WM_FORM_VECTOR || parts[index].type->element != type->element))
            return wm_refuse("%s cannot be a part of %s", parts[index].type->name, type->name);
        components += parts[index].type->length;
    }
    if (components != 1 && components != type->length)
        return wm_refuse("%s has %d components, not %d", type->name, type->length, components);
    char before[PART_SIZE];
    snprintf(before, sizeof before, "((%s)(", type->code);
    wm_wrap_code(self, value, self->code.length, before, "))");
    WM_TRY(wm_combine(self, parts, count, value));
    value->type = type;
    return read_postfixes(self, value);
}

// After the '('.
static wm_status read_type_name(wm_file_reader *self, const wm_value_type **type) {
    wm_symbol symbol = {0};
    WM_TRY(wm_read_specifiers(self, &symbol));
    *type = symbol.type;
    return wm_expect(self, ")");
}

static wm_status read_cast(wm_file_reader *self, wm_value *value) {
    const wm_value_type *type = NULL;
    WM_TRY(read_type_name(self, &type));
    if (type->form == WM_FORM_VECTOR && wm_token_is(self->next, "(") &&
        !wm_starts_type(self, self->next + 1) && wm_take(self))
        return read_vector(self, type, value);
    if (wm_token_is(self->next, "{") && type->code && type != &wm_void_type) {
        char before[PART_SIZE];
        WM_TRY(wm_read_initialiser(self, &type, value));
        snprintf(before, sizeof before, type->members ? "((%s)" : "(", type->code);
        wm_wrap_code(self, value, self->code.length, before, ")");
        *value = (wm_value){type, value->start, value->height, .has_effect = value->has_effect};
        WM_TRY(wm_add_cost(
            self, (wm_cost){.work = type->bytes / 4, .private_bytes = type->members ? type->bytes : 0}));
        return read_postfixes(self, value);
    }
    wm_value operand;
    WM_TRY(read_unary(self, &operand));
    if (type == &wm_void_type)
        wm_wrap_code(self, &operand, self->code.length, "(void)(", ")");
    else
        WM_TRY(wm_convert(self, &operand, self->code.length, type));
    WM_TRY(wm_combine(self, &operand, 1, value));
    value->type = type;
    if (operand.is_known && type->form == WM_FORM_WHOLE)
        wm_make_known(self, value, type, (uint64_t)operand.number);
    return WM_OK;
}

static wm_status read_size(wm_file_reader *self, wm_value *value) {
    wm_value operand = {0};
    if (wm_token_is(self->next, "(") && wm_starts_type(self, self->next + 1) && wm_take(self))
        WM_TRY(read_type_name(self, &operand.type));
    else
        WM_TRY(read_unary(self, &operand));
    if (operand.type->bytes == 0 || (operand.symbol && operand.symbol->is_reference && !operand.is_part))
        return wm_refuse("'sizeof' does not know the size of this");
    wm_make_known(self, value, wm_whole_type(8, false), (uint64_t)operand.type->bytes);
    return WM_OK;
}

static wm_status read_unary(wm_file_reader *self, wm_value *value) {
    *value = (wm_value){.start = self->code.length};
    WM_TRY(wm_descend(self));
    WM_TRY(wm_add_cost(self, (wm_cost){.size = 1}));
    if (wm_token_is_any(self->next, "+ - ! ~ ++ --")) {
        const wm_token *sign = wm_take(self);
        WM_TRY(read_unary(self, value));
        WM_TRY(sign->word->text[1] ? wm_apply_step(self, sign->word->text, false, value)
                                   : wm_apply_unary(self, sign, value));
    } else if (wm_take_if(self, "sizeof")) {
        WM_TRY(read_size(self, value));
    } else if (wm_token_is(self->next, "(") && wm_starts_type(self, self->next + 1) && wm_take(self)) {
        WM_TRY(read_cast(self, value));
    } else {
        WM_TRY(read_primary(self, value));
        WM_TRY(read_postfixes(self, value));
    }
    self->depth--;
    return WM_OK;
}

// 0 for a token that is no binary operator.
static int rank_of(const wm_token *token) {
    static const char *const ranks[] = {"||",    "&&",        "|",     "^",   "&",
                                        "== !=", "< > <= >=", "<< >>", "+ -", "* / %"};
    int rank = token->kind == WM_TOKEN_MARK ? (int)WM_COUNT(ranks) : 0;
    while (rank > 0 && !wm_token_is_any(token, ranks[rank - 1]))
        rank--;
    return rank;
}

static wm_status read_binary(wm_file_reader *self, int above, wm_value *value) {
    WM_TRY(read_unary(self, value));
    for (int rank = 0; (rank = rank_of(self->next)) > above;) {
        const wm_token *sign = wm_take(self);
        wm_value right;
        WM_TRY(read_binary(self, rank, &right));
        WM_TRY(wm_apply_binary(self, sign->word->text, value, &right));
    }
    return WM_OK;
}

wm_status wm_read_operand(wm_file_reader *self, wm_value *value) {
    WM_TRY(read_binary(self, 0, value));
    if (!wm_token_is_any(self->next, "? = += -= *= /= %= &= |= ^= <<= >>="))
        return WM_OK;
    WM_TRY(wm_descend(self));
    const wm_token *sign = wm_take(self);
    wm_value parts[3] = {*value};
    if (wm_token_is(sign, "?")) {
        WM_TRY(wm_read_full_expression(self, &parts[1]));
        WM_TRY(wm_expect(self, ":"));
        WM_TRY(wm_read_operand(self, &parts[2]));
        // C would take `c ? a : b = 1` for an assignment to the whole.
        if (parts[2].has_effect)
            wm_wrap_code(self, &parts[2], self->code.length, "(", ")");
        WM_TRY(wm_apply_choice(self, parts));
    } else {
        WM_TRY(wm_read_operand(self, &parts[1]));
        WM_TRY(wm_apply_assignment(self, sign->word->text, &parts[0], &parts[1]));
    }
    *value = parts[0];
    self->depth--;
    return WM_OK;
}

wm_status wm_read_full_expression(wm_file_reader *self, wm_value *value) {
    WM_TRY(wm_read_operand(self, value));
    if (!wm_token_is(self->next, ","))
        return WM_OK;
    while (wm_take_if(self, ",")) {
        wm_value parts[2] = {*value};
        wm_text_print(&self->code, ", ");
        WM_TRY(wm_read_operand(self, &parts[1]));
        if (parts[1].type->form == WM_FORM_ARRAY)
            return wm_refuse("an array needs an index here");
        WM_TRY(wm_combine(self, parts, 2, value));
        value->type = parts[1].type;
        value->is_constant = false;
    }
    wm_wrap_code(self, value, self->code.length, "(", ")");
    return WM_OK;
}

wm_status wm_read_whole_constant(wm_file_reader *self, const char *what, int64_t *number) {
    wm_value value;
    WM_TRY(wm_read_operand(self, &value));
    wm_cut_code(self, value.start);
    *number = value.number;
    return value.is_known ? WM_OK : wm_refuse("%s must be a whole number that is fixed in the file", what);
}
