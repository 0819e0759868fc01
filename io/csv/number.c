#include "io/csv/number.h"

#include "engine/expression/scanner.h"
#include "engine/util/scoped.h"
#include "engine/util/words.h"

#include <stdio.h>
#include <string.h>

static bool starts_group(const char *text) {
    return strspn(text, "0123456789") == 3;
}

// Takes digits and marks. The last mark is the decimal one, unless it can only part thousands.
static bool scan_mantissa(const char **at, char *digits, wm_csv_number *number) {
    const char *text = *at, *marks[WM_CSV_NUMBER_SIZE];
    size_t length = 0, count = 0;
    for (; wm_is_digit(text[length]) || (text[length] && strchr(".,", text[length])) ||
           (length > 0 && text[length] && strchr(" '", text[length]) && starts_group(text + length + 1));
         length++)
        if (!wm_is_digit(text[length]))
            marks[count++] = text + length;
    if (length == count)
        return false;
    const char *last = count > 0 ? marks[count - 1] : NULL;
    const bool has_decimal = last && strchr(".,", *last) && (count == 1 || *last != *marks[0]);
    const bool may_group = count > 0 && marks[0] > text && marks[0] <= text + 3 && text[0] != '0';
    for (size_t index = 0; index + has_decimal < count; index++)
        if (!may_group || *marks[index] != *marks[0] || !starts_group(marks[index] + 1))
            return false;
    for (size_t index = 0; index < length; index++)
        if (wm_is_digit(text[index]) || (has_decimal && text + index == last))
            *digits++ = (char)(wm_is_digit(text[index]) ? text[index] : '.');
    number->mark = (char)(has_decimal ? *last : 0);
    number->is_ambiguous = has_decimal && count == 1 && may_group && starts_group(last + 1);
    *at += length;
    return true;
}

static bool scan_plain(const char *at, wm_csv_number *number) {
    if (*at == '+' || *at == '-')
        number->digits[0] = *at++;
    if (!scan_mantissa(&at, number->digits + strlen(number->digits), number))
        return false;
    // Fortran writes its exponents with a D.
    if (*at && strchr("eEdD", *at)) {
        const size_t sign = at[1] == '+' || at[1] == '-', length = strspn(at + 1 + sign, "0123456789");
        if (length > 0) {
            const size_t used = strlen(number->digits);
            snprintf(number->digits + used, sizeof number->digits - used, "e%.*s", (int)(sign + length),
                     at + 1);
            at += 1 + sign + length;
            number->is_ambiguous = false;
        }
    }
    at += strspn(at, " ");
    snprintf(number->unit, sizeof number->unit, "%s", at);
    return (!*at || wm_is_letter(*at) || *at == '%') && !strchr(at, ' ');
}

bool wm_csv_number_scan(const char *text, wm_csv_number *number) {
    *number = (wm_csv_number){0};
    WM_SCOPED(wm_text_free) wm_text plain = {0};
    wm_scan_normalise(text, &plain);
    return plain.length < WM_CSV_NUMBER_SIZE && scan_plain(wm_text_string(&plain), number);
}

bool wm_csv_is_number(const char *text) {
    wm_csv_number number;
    return wm_csv_number_scan(text, &number) && (!number.unit[0] || wm_csv_is_unit(number.unit));
}

size_t wm_csv_error_length(const char *text) {
    if (text[0] != '#')
        return 0;
    // Each language has its own words for them, so only their form is known.
    const size_t length = 1 + strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    if (length > 3 && (text[length] == '!' || text[length] == '?'))
        return length + 1;
    return strncmp(text, "#N/A", 4) == 0 ? 4 : strncmp(text, "#NV", 3) == 0 && length == 3 ? 3 : 0;
}

bool wm_csv_is_missing(const char *text) {
    static const char *const words[] = {"nan", "-nan", "na", "n/a", "null", "none", "-", "--"};
    return wm_word_is_among(text, words, WM_COUNT(words)) ||
           (text[0] && wm_csv_error_length(text) == strlen(text));
}

bool wm_csv_is_unit(const char *text) {
    double value = 0;
    wm_dimension dimension;
    return wm_csv_quantity("1", text, &value, &dimension) == WM_OK;
}

wm_status wm_csv_quantity_text(wm_arena *arena, const char *digits, const char *unit, const char **text) {
    static const char *const no_unit[] = {"", "-", "1", "a.u.", "arb.", "none", "dimensionless"};
    if (wm_word_is_among(unit, no_unit, WM_COUNT(no_unit)))
        *text = wm_arena_print(arena, "%s", digits);
    else if (strcmp(unit, "%") == 0)
        *text = wm_arena_print(arena, "%s / 100", digits);
    else if (strncmp(unit, "1/", 2) == 0)
        *text = wm_arena_print(arena, "%s / (1 %s)", digits, unit + 2);
    else
        *text = wm_arena_print(arena, "%s %s", digits, wm_same_word(unit, "sec") ? "s" : unit);
    WM_TRY_MEMORY(*text);
    return WM_OK;
}

wm_status wm_csv_quantity(const char *digits, const char *unit, double *value, wm_dimension *dimension) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    wm_term term = {0};
    *value = 0;
    *dimension = term.dimension;
    const char *text = NULL;
    WM_TRY(wm_csv_quantity_text(&scratch, digits, unit, &text));
    // Anything else would be read as arithmetic on the number.
    const bool is_rewritten = !strstr(text, unit) || !unit[0] || strcmp(unit, "-") == 0 ||
                              strcmp(unit, "1") == 0 || strncmp(unit, "1/", 2) == 0;
    if (!is_rewritten && !wm_is_letter(unit[0]) && (unsigned char)unit[0] < 0x80)
        return wm_refuse("unknown unit '%s'", unit);
    WM_TRY(wm_expression_parse(&(wm_scope){.arena = &scratch, .dimensions = 3}, text, &term));
    if (wm_expression_variables(term.expression))
        return wm_refuse("unknown unit '%s'", unit);
    *value = wm_expression_value(term.expression, NULL, 0);
    *dimension = term.dimension;
    return WM_OK;
}
