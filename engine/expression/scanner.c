#include "engine/expression/scanner.h"

#include "engine/util/number_text.h"
#include "engine/util/words.h"

#include <math.h>
#include <string.h>

enum { LARGEST_UNIT_POWER = 99, MOST_UNIT_FACTORS = 16 };

// Takes a raised digit or minus and gives its plain form, or 0 if there is none.
static char take_superscript(const char **at) {
    static const char *const raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹", "⁻"};
    for (size_t index = 0; (unsigned char)**at >= 0x80 && index < WM_COUNT(raised); index++)
        if (strncmp(*at, raised[index], strlen(raised[index])) == 0) {
            *at += strlen(raised[index]);
            return "0123456789-"[index];
        }
    return 0;
}

// A run of superscripts is one exponent.
static bool take_exponent(const char **at, wm_text *plain) {
    char sign = take_superscript(at);
    if (!sign)
        return false;
    wm_text_append(plain, "^", 1);
    for (; sign; sign = take_superscript(at))
        wm_text_append(plain, &sign, 1);
    return true;
}

void wm_scan_normalise(const char *text, wm_text *plain) {
    static const char *const spellings[][2] = {
        {"**", "^"},      {"&&", " and "},  {"||", " or "},    {"\u2212", "-"},   {"\u2013", "-"},
        {"\u2010", "-"},  {"\u2011", "-"},  {"\u00b5", "u"},   {"\u03bc", "u"},   {"\u00d7", "*"},
        {"\u00b7", "*"},  {"\u22c5", "*"},  {"\u00b0", "deg"}, {"\u03a9", "ohm"}, {"\u2126", "ohm"},
        {"\u03c0", "pi"}, {"\u2264", "<="}, {"\u2265", ">="},  {"\u2260", "!="},  {"\u00a0", " "},
        {"\u2009", " "},  {"\u202f", " "},
    };
    while (*text) {
        size_t unchanged = 0;
        while (text[unchanged] && (unsigned char)text[unchanged] < 0x80 && !strchr("*&|", text[unchanged]))
            unchanged++;
        wm_text_append(plain, text, unchanged);
        text += unchanged;
        if (!*text || take_exponent(&text, plain))
            continue;
        const char *replacement = NULL;
        size_t length = 1;
        for (size_t index = 0; index < WM_COUNT(spellings) && !replacement; index++) {
            if (text[0] == spellings[index][0][0] &&
                strncmp(text, spellings[index][0], strlen(spellings[index][0])) == 0) {
                replacement = spellings[index][1];
                length = strlen(spellings[index][0]);
            }
        }
        wm_text_append(plain, replacement ? replacement : text, replacement ? strlen(replacement) : 1);
        text += length;
    }
}

void wm_scan_spaces(const char **at) {
    while (**at == ' ' || **at == '\t' || **at == '\r' || **at == '\n')
        ++*at;
}

bool wm_scan_name(const char **at, char name[WM_NAME_SIZE]) {
    wm_scan_spaces(at);
    const char *text = *at;
    size_t length = 0;
    while (wm_is_letter(text[length]) || wm_is_digit(text[length]) ||
           (text[length] == '.' && wm_is_letter(text[length + 1])))
        length++;
    if (!wm_is_letter(text[0]) || length >= WM_NAME_SIZE)
        return false;
    memcpy(name, text, length);
    name[length] = '\0';
    *at += length;
    return true;
}

bool wm_scan_symbol(const char **at, const char *symbol) {
    wm_scan_spaces(at);
    const char *after = *at;
    char name[WM_NAME_SIZE];
    const bool found = wm_is_letter(symbol[0])
                           ? wm_scan_name(&after, name) && wm_same_word(name, symbol)
                           : **at == symbol[0] && strncmp(*at, symbol, strlen(symbol)) == 0;
    if (found)
        *at += strlen(symbol);
    return found;
}

// Takes the `^2` or `^-1` of a unit.
static wm_status scan_unit_power(const char **at, int *power) {
    *power = 1;
    if (**at != '^')
        return WM_OK;
    double value = 0;
    const size_t length = wm_number_parse(*at + 1, 0, &value);
    if (length == 0 || value != floor(value) || fabs(value) > LARGEST_UNIT_POWER)
        return wm_refuse("the power of a unit must be a small whole number; to raise the number too, "
                         "put it in parentheses, as in (2 mm)^n");
    *power = (int)value;
    *at += 1 + length;
    return WM_OK;
}

// Takes `*UNIT` or `/UNIT`. Anything else after the sign, as in `1 mm/count`, is an operand.
static bool scan_next_factor(const char **at, wm_unit *factor, int *sign) {
    const char *after = *at + 1;
    char name[WM_NAME_SIZE];
    if ((**at != '*' && **at != '/') || !wm_is_letter(*after) || !wm_scan_name(&after, name) ||
        *after == '(' || !wm_unit_find(name, factor))
        return false;
    *sign = **at == '*' ? 1 : -1;
    *at = after;
    return true;
}

static wm_status refuse_unit(const char *name) {
    char guess[8];
    if (wm_unit_guess(name, guess))
        return wm_refuse("unknown unit '%s' (did you mean '%s'?)", name, guess);
    return wm_refuse("unknown unit '%s' (units are symbols such as mm or m/s^2, their letter case matters, "
                     "and a product needs '*')",
                     name);
}

static wm_status scan_unit(const char **at, wm_unit *unit) {
    const char *after = *at;
    char name[WM_NAME_SIZE];
    if (!wm_scan_name(&after, name) || wm_same_word(name, "and") || wm_same_word(name, "or"))
        return WM_OK;
    wm_unit factor = {0};
    if (!wm_unit_find(name, &factor))
        return refuse_unit(name);
    // A slip of the shift key here is a factor of 10^9 that no dimension reveals.
    if (strcmp(name, "Mm") == 0 || strcmp(name, "Ms") == 0)
        return wm_refuse("'%s' would be a million %s: write 'm%s' for a thousandth, or 1e6 %s", name,
                         name + 1, name + 1, name + 1);
    int sign = 1, count = 0;
    do {
        int power = 1;
        WM_TRY(scan_unit_power(&after, &power));
        unit->dimension = wm_dimension_combine(unit->dimension, factor.dimension, sign * power);
        unit->factor *= pow(factor.factor, sign * power);
        unit->power_of_ten += factor.power_of_ten * sign * power;
    } while (++count < MOST_UNIT_FACTORS && scan_next_factor(&after, &factor, &sign));
    *at = after;
    return WM_OK;
}

wm_status wm_scan_quantity(const char **at, wm_arena *arena, wm_term *term) {
    wm_scan_spaces(at);
    const char *number = *at;
    double value = 0;
    const size_t length = wm_number_parse(number, 0, &value);
    *term = (wm_term){0};
    if (length == 0)
        return WM_OK;
    *at += length;
    wm_unit unit = {.factor = 1};
    WM_TRY(scan_unit(at, &unit));
    wm_number_parse(number, unit.power_of_ten, &value);
    if (!isfinite(value * unit.factor))
        return wm_refuse("a number is too large");
    return wm_term_constant(arena, value * unit.factor, unit.dimension, term);
}
