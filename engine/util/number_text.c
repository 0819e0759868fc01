#include "engine/util/number_text.h"

#include "engine/util/number_digits.h"
#include "engine/util/words.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// No digit past the 768th decides how a double rounds, beyond being zero or not.
enum { KEPT_DIGITS = 800, LARGEST_EXPONENT = 100000000 };

static size_t parse_exponent(const char *text, long *exponent) {
    if (text[0] != 'e' && text[0] != 'E')
        return 0;
    size_t length = text[1] == '+' || text[1] == '-' ? 2 : 1;
    if (!wm_is_digit(text[length]))
        return 0;
    long magnitude = 0;
    for (; wm_is_digit(text[length]); length++)
        if (magnitude < LARGEST_EXPONENT)
            magnitude = 10 * magnitude + (text[length] - '0');
    *exponent += text[1] == '-' ? -magnitude : magnitude;
    return length;
}

// Up to 15 digits and powers up to 10^22 are exact doubles, so their product or quotient rounds only once.
static double convert(char *digits, size_t count, size_t room, long exponent) {
    if (count > 16 || labs(exponent) > 22) {
        snprintf(digits + count, room - count, "e%ld", exponent);
        return strtod(digits, NULL);
    }
    double whole = 0, power = 1;
    for (size_t index = 0; index < count; index++)
        whole = 10 * whole + (digits[index] - '0');
    for (long factor = 0; factor < labs(exponent); factor++)
        power *= 10;
    return exponent < 0 ? whole / power : whole * power;
}

size_t wm_number_parse(const char *text, int power_of_ten, double *value) {
    // strtod gets whole digits and an exponent, so that the locale's decimal mark plays no part.
    char digits[KEPT_DIGITS + 32];
    digits[0] = '0';
    size_t kept = 1;
    long exponent = power_of_ten;
    bool in_fraction = false, has_digit = false;
    size_t length = text[0] == '+' || text[0] == '-' ? 1 : 0;
    for (; wm_is_digit(text[length]) || (text[length] == '.' && !in_fraction); length++) {
        if (text[length] == '.') {
            in_fraction = true;
            continue;
        }
        has_digit = true;
        exponent -= in_fraction;
        if (kept == KEPT_DIGITS) {
            exponent++;
            if (text[length] != '0')
                digits[kept - 1] = '1';
        } else if (kept > 1 || text[length] != '0') {
            digits[kept++] = text[length];
        }
    }
    if (!has_digit)
        return 0;
    length += parse_exponent(text + length, &exponent);
    *value = copysign(convert(digits, kept, sizeof digits, exponent), text[0] == '-' ? -1 : 1);
    return length;
}

static void restore_decimal_point(char *text) {
    char *mark = text + strspn(text, "-0123456789");
    const size_t length = strcspn(mark, "0123456789e");
    if (length > 0) {
        *mark = '.';
        memmove(mark + 1, mark + length, strlen(mark + length) + 1);
    }
}

wm_number_text wm_number_format(double value) {
    if (isnan(value))
        return (wm_number_text){"nan"};
    if (isinf(value))
        return value > 0 ? (wm_number_text){"inf"} : (wm_number_text){"-inf"};
    wm_number_text text = {""};
    if (wm_number_digits(value, text.characters, sizeof text.characters))
        return text;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text.characters, sizeof text.characters, "%.*g", digits, value);
        if (strtod(text.characters, NULL) == value)
            break;
    }
    restore_decimal_point(text.characters);
    return text;
}

wm_number_text wm_bytes_format(double bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++)
        bytes /= 1024;
    wm_number_text text;
    snprintf(text.characters, sizeof text.characters, "%.*f %s", unit > 0 ? 1 : 0, bytes, units[unit]);
    return text;
}
