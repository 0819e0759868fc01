// Arithmetic on floating-point numbers is written as it stands. That on whole numbers is made to wrap, since
// a compiler may drop a guard that only an overflow would need.
#include "engine/formula/file/reader.h"
#include "engine/util/numbers.h"

#include <stdio.h>

enum { PART_SIZE = 96 };

void wm_make_known(wm_file_reader *self, wm_value *value, const wm_value_type *type, uint64_t bits) {
    *value = (wm_value){type, value->start, .is_constant = true, .is_known = true,
                        .number = wm_wrap_to_type(type, bits)};
    wm_cut_code(self, value->start);
    if (type == &wm_int_type && value->number > INT32_MIN)
        wm_text_print(&self->code, value->number < 0 ? "(%d)" : "%d", (int)value->number);
    else
        wm_text_print(&self->code, "(%s)%" PRIu64 "UL", type->code, (uint64_t)value->number);
}

wm_status wm_convert(wm_file_reader *self, wm_value *value, size_t end, const wm_value_type *type) {
    char before[PART_SIZE];
    if (value->type == type && type->form != WM_FORM_ARRAY && type->form != WM_FORM_VOID)
        return WM_OK;
    if (!wm_is_number(value->type) || type->form > WM_FORM_VECTOR)
        return wm_refuse("%s cannot become %s", value->type->name, type->name);
    const bool is_cut =
        value->type->form == WM_FORM_FLOAT && type->form == WM_FORM_WHOLE && type != &wm_bool_type;
    if (is_cut && self->routine) {
        snprintf(before, sizeof before, "(%s)calc_%s_of_%s(", type->code,
                 wm_whole_type(WM_MAX(type->bytes, 4), type->is_signed)->code, value->type->code);
    } else if (type->form == WM_FORM_VECTOR) {
        snprintf(before, sizeof before, "(%s)(%s)(", type->code, type->element->code);
    } else {
        snprintf(before, sizeof before, "(%s)(", type->code);
    }
    wm_wrap_code(self, value, end, before, ")");
    // Outside routines a call is no constant, and a plain cast could overflow.
    value->is_constant &= !is_cut;
    value->is_known &= type->form == WM_FORM_WHOLE;
    value->number = value->is_known ? wm_wrap_to_type(type, (uint64_t)value->number) : 0;
    value->type = type;
    return WM_OK;
}

wm_status wm_check_truth(const wm_value *value) {
    return wm_is_number(value->type) ? WM_OK
                                     : wm_refuse("a condition must be a number, not %s", value->type->name);
}

wm_status wm_combine(wm_file_reader *self, const wm_value *parts, int count, wm_value *result) {
    wm_value whole = {.start = result->start, .is_constant = true};
    for (int index = 0; index < count; index++) {
        whole.height = WM_MAX(whole.height, parts[index].height + 1);
        whole.is_constant &= parts[index].is_constant;
        whole.has_effect |= parts[index].has_effect;
    }
    *result = whole;
    if (whole.height > WM_LONGEST_CHAIN)
        return wm_refuse("an expression may chain at most %d operations", WM_LONGEST_CHAIN);
    return wm_add_cost(self, (wm_cost){.work = 1, .size = 1});
}

wm_status wm_apply_unary(wm_file_reader *self, const wm_token *sign, wm_value *value) {
    const wm_value operand = *value;
    const char mark = sign->word->text[0];
    const wm_value_type *type = wm_common_type(operand.type, operand.type);
    if (mark == '!' && operand.type->form <= WM_FORM_MASK)
        type = wm_is_number(operand.type) ? &wm_int_type : &wm_mask_type;
    if (!type || (mark == '~' && type->form != WM_FORM_WHOLE))
        return wm_refuse("'%c' cannot take %s", mark, operand.type->name);
    WM_TRY(wm_combine(self, &operand, 1, value));
    value->type = type;
    const uint64_t bits = (uint64_t)operand.number;
    char before[PART_SIZE];
    if (mark == '-' && type->form == WM_FORM_WHOLE)
        snprintf(before, sizeof before, "(%s)-(%s)(", type->code, wm_whole_type(type->bytes, false)->code);
    else
        snprintf(before, sizeof before, "%c(", mark);
    wm_wrap_code(self, value, self->code.length, before, ")");
    if (operand.is_known)
        wm_make_known(self, value, type,
                      mark == '-'   ? -bits
                      : mark == '~' ? ~bits
                      : mark == '!' ? !bits
                                    : bits);
    return WM_OK;
}

// The divisor is not 0.
static uint64_t fold(const char *sign, const wm_value_type *type, int64_t first, int64_t second) {
    const int64_t left = wm_wrap_to_type(type, (uint64_t)first),
                  right = wm_wrap_to_type(type, (uint64_t)second);
    const uint64_t a = (uint64_t)left, b = (uint64_t)right, shift = b & (uint64_t)(8 * type->bytes - 1);
    const bool is_less = type->is_signed ? left < right : a < b;
    if (wm_is_listed(sign, "/ %")) {
        const uint64_t quotient = !type->is_signed ? a / b : right == -1 ? -a : (uint64_t)(left / right);
        return *sign == '/' ? quotient : a - quotient * b;
    }
    const struct {
        const char *sign;
        uint64_t bits;
    } results[] = {{"+", a + b},
                   {"-", a - b},
                   {"*", a * b},
                   {"&", a & b},
                   {"|", a | b},
                   {"^", a ^ b},
                   {"<<", a << shift},
                   {">>", type->is_signed ? (uint64_t)(left >> shift) : a >> shift},
                   {"<", is_less},
                   {">=", !is_less},
                   {"<=", is_less || a == b},
                   {">", !is_less && a != b},
                   {"==", a == b},
                   {"!=", a != b},
                   {"&&", a && b},
                   {"||", a || b}};
    size_t index = 0;
    while (index + 1 < WM_COUNT(results) && strcmp(sign, results[index].sign) != 0)
        index++;
    return results[index].bits;
}

static wm_relation relate(const wm_value *left, const char *sign, const wm_value *right) {
    const bool is_plain = left->symbol && !left->is_part && left->type == &wm_int_type && right->is_known &&
                          wm_common_type(left->type, right->type) == &wm_int_type;
    return is_plain ? (wm_relation){left->symbol, sign, right->number} : (wm_relation){0};
}

static wm_status find_operand_type(const char *sign, const wm_value_type *left, const wm_value_type *right,
                                   const wm_value_type **type) {
    *type = wm_common_type(left, right);
    if (left == &wm_mask_type && right == left && wm_is_listed(sign, "&& || & |"))
        *type = left;
    else if (!*type || (wm_is_listed(sign, "% & | ^ << >>") && (*type)->form != WM_FORM_WHOLE))
        return wm_refuse("'%s' cannot take %s and %s%s", sign, left->name, right->name,
                         *type && *sign == '%' ? "; use fmod()" : "");
    if (wm_is_listed(sign, "<< >>"))
        *type = wm_common_type(left, left);
    return WM_OK;
}

wm_status wm_apply_binary(wm_file_reader *self, const char *sign, wm_value *left, const wm_value *right) {
    const wm_value parts[] = {*left, *right};
    const wm_value_type *type = NULL;
    WM_TRY(find_operand_type(sign, left->type, right->type, &type));
    const bool is_whole = type->form == WM_FORM_WHOLE, divides = is_whole && wm_is_listed(sign, "/ %");
    if (divides && right->is_known && right->number == 0)
        return wm_refuse("a whole number is divided by 0");
    WM_TRY(wm_combine(self, parts, 2, left));
    left->type = !wm_is_listed(sign, "< > <= >= == != && ||") ? type
                 : wm_is_number(type)                         ? &wm_int_type
                                                              : &wm_mask_type;
    if (parts[0].is_known && right->is_known) {
        wm_make_known(self, left, left->type, fold(sign, type, parts[0].number, right->number));
        return WM_OK;
    }
    left->relation = relate(parts, sign, right);
    char before[PART_SIZE] = "", between[PART_SIZE], after[PART_SIZE] = "";
    snprintf(between, sizeof between, " %s ", sign);
    if (divides && !(right->is_known && right->number != -1)) {
        snprintf(before, sizeof before, "calc_%s_%s(", type->code, *sign == '/' ? "quotient" : "remainder");
        snprintf(between, sizeof between, ", ");
        snprintf(after, sizeof after, ", calc_guard, %d)", self->source->line);
        left->is_constant = false;
        WM_TRY(wm_add_cost(self, (wm_cost){.can_fault = true}));
    } else if (is_whole && type->is_signed && wm_is_listed(sign, "+ - * <<")) {
        snprintf(before, sizeof before, "(%s)((%s)(", type->code, wm_whole_type(type->bytes, false)->code);
        snprintf(between, sizeof between, ") %s (", sign);
        snprintf(after, sizeof after, "))");
    }
    wm_wrap_code(self, right, self->code.length, between, after);
    wm_insert_code(self, left->start, before);
    return WM_OK;
}

wm_status wm_apply_choice(wm_file_reader *self, wm_value parts[3]) {
    const wm_value condition = parts[0];
    const wm_value_type *type = wm_common_type(parts[1].type, parts[2].type);
    if (parts[1].type == parts[2].type && parts[1].type->form == WM_FORM_STRUCT) {
        type = parts[1].type;
        WM_TRY(wm_add_cost(self, (wm_cost){.private_bytes = type->bytes}));
    }
    if (!type)
        return wm_refuse("'?' cannot choose between %s and %s", parts[1].type->name, parts[2].type->name);
    if (condition.type != &wm_mask_type || type->form != WM_FORM_VECTOR)
        WM_TRY(wm_check_truth(&condition));
    WM_TRY(wm_combine(self, parts, 3, parts));
    parts->type = type;
    wm_insert_code(self, parts[2].start, " : ");
    wm_insert_code(self, parts[1].start, " ? ");
    if (condition.is_known && parts[1].is_known && parts[2].is_known)
        wm_make_known(self, parts, type, (uint64_t)parts[condition.number ? 1 : 2].number);
    return WM_OK;
}

wm_status wm_note_change(wm_file_reader *self, const wm_value *place) {
    if (place->symbol && place->is_const)
        return wm_refuse("'%s' is a constant", place->symbol->word->text);
    if (!place->is_place || place->is_const)
        return wm_refuse("only a variable, 'sum.NAME', 'rate.NAME' or 'set.NAME' can be changed");
    if (place->symbol && place->symbol->is_counter)
        return wm_refuse("'%s' counts the rounds of a loop, so its body cannot change it",
                         place->symbol->word->text);
    if (place->symbol)
        place->symbol->changed_at = self->next;
    return WM_OK;
}

// Turns `place += right` into `place = place + (right)`.
static wm_status spell_out(wm_file_reader *self, const char *sign, const wm_value *place, wm_value *right) {
    if (place->has_effect)
        return wm_refuse("'%s' on a whole number needs an index that changes nothing", sign);
    const char *copy = wm_arena_print(&self->source->arena, "%.*s", (int)(right->start - place->start),
                                      wm_text_string(&self->code) + place->start);
    WM_TRY_MEMORY(copy);
    wm_wrap_code(self, right, self->code.length, "(", ")");
    wm_insert_code(self, right->start, copy);
    wm_value operand = *right;
    operand.start += strlen(copy);
    *right = (wm_value){place->type, right->start, .height = place->height};
    char plain[4];
    snprintf(plain, sizeof plain, "%.*s", (int)strlen(sign) - 1, sign);
    return wm_apply_binary(self, plain, right, &operand);
}

wm_status wm_apply_assignment(wm_file_reader *self, const char *sign, wm_value *left, wm_value *right) {
    const wm_value parts[] = {*left, *right};
    const wm_value_type *type = left->type;
    WM_TRY(wm_note_change(self, left));
    WM_TRY(wm_text_status(&self->code));
    const bool is_plain = *sign == '=' || type->form == WM_FORM_WHOLE;
    if (is_plain && *sign != '=')
        WM_TRY(spell_out(self, sign, left, right));
    if (is_plain)
        WM_TRY(wm_convert(self, right, self->code.length, type));
    else if (!wm_is_listed(sign, "+= -= *= /=") || !wm_common_type(type, right->type) ||
             wm_common_type(type, right->type)->form != type->form)
        return wm_refuse("'%s' cannot take %s and %s", sign, type->name, right->type->name);
    char between[8];
    snprintf(between, sizeof between, " %s ", is_plain ? "=" : sign);
    wm_insert_code(self, right->start, between);
    WM_TRY(wm_combine(self, parts, 2, left));
    *left = (wm_value){type, left->start, left->height, .has_effect = true,
                       .relation = relate(parts, sign, parts + 1)};
    return wm_add_cost(self, (wm_cost){.work = type->form == WM_FORM_STRUCT ? type->bytes / 4 : 0});
}

wm_status wm_apply_step(wm_file_reader *self, const char *sign, bool gives_old, wm_value *value) {
    const wm_value place = *value;
    if (!wm_is_number(place.type) || place.type == &wm_bool_type)
        return wm_refuse("'%s' cannot take %s", sign, place.type->name);
    if (place.type->form == WM_FORM_FLOAT) {
        WM_TRY(wm_note_change(self, &place));
        wm_wrap_code(self, value, self->code.length,
                     gives_old      ? "("
                     : *sign == '+' ? "(++"
                                    : "(--",
                     !gives_old     ? ")"
                     : *sign == '+' ? "++)"
                                    : "--)");
        *value = (wm_value){place.type, place.start, place.height + 1, .has_effect = true};
        return WM_OK;
    }
    wm_value one = {.start = self->code.length};
    wm_make_known(self, &one, &wm_int_type, 1);
    WM_TRY(wm_apply_assignment(self, *sign == '+' ? "+=" : "-=", value, &one));
    wm_wrap_code(self, value, self->code.length, "(", ")");
    if (!gives_old)
        return WM_OK;
    const wm_relation relation = value->relation;
    one.start = self->code.length;
    wm_make_known(self, &one, &wm_int_type, 1);
    WM_TRY(wm_apply_binary(self, *sign == '+' ? "-" : "+", value, &one));
    wm_wrap_code(self, value, self->code.length, "(", ")");
    value->relation = relation;
    return wm_convert(self, value, self->code.length, place.type);
}
