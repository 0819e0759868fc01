#include "io/charts/quantity.h"

#include <math.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MINUS "−"

wm_label wm_label_print(const char *format, ...) {
    wm_label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

wm_label wm_label_join(wm_label list, const char *item) {
    return wm_label_print("%s%s%s", list.text, list.text[0] ? ", " : "", item);
}

wm_label wm_label_shorten(const char *text, size_t bytes) {
    if (strlen(text) <= bytes)
        return wm_label_print("%s", text);
    while (bytes > 0 && (text[bytes] & 0xC0) == 0x80)
        bytes--;
    return wm_label_print("%.*s…", (int)bytes, text);
}

wm_label wm_power_label(int exponent) {
    return wm_label_print("%s", wm_unit_to_show(wm_label_print("10^%d", exponent).text, 1).text);
}

wm_label wm_label_with_unit(const char *name, const wm_shown_unit *unit) {
    return unit->text[0] ? wm_label_print("%.130s (%s)", name, unit->text) : wm_label_print("%s", name);
}

wm_label wm_fixed_label(double value, int decimals) {
    const wm_label digits = wm_label_print("%.*f", decimals, fabs(value));
    return wm_label_print("%s%s", value < 0 && strpbrk(digits.text, "123456789") ? MINUS : "", digits.text);
}

wm_label wm_number_label(double value, int digits) {
    const char *sign = value < 0 ? MINUS : "";
    if (!isfinite(value))
        return wm_label_print("%s%s", sign, isnan(value) ? "–" : "∞");
    if (fabs(value) >= pow(10, digits) - 0.5 && fabs(value) < 1e6)
        return wm_fixed_label(value, 0);
    wm_label plain = wm_label_print("%.*g", digits, fabs(value));
    char *exponent = strchr(plain.text, 'e');
    if (!exponent)
        return wm_label_print("%s%s", sign, plain.text);
    *exponent = '\0';
    return wm_label_print("%s%s × %s", sign, plain.text,
                          wm_power_label((int)strtol(exponent + 1, NULL, 10)).text);
}

wm_label wm_quantity_label(double value, const char *unit, int digits) {
    wm_shown_unit shown = wm_unit_to_show(unit, value);
    // A power of ten belongs with the number.
    if (strstr(shown.text, "×"))
        shown = wm_unit_to_show(unit, 1);
    if (!shown.text[0] || isnan(value))
        return wm_number_label(value, digits);
    return wm_label_print("%s%s%s", wm_number_label(value / shown.size, digits).text,
                          strcmp(shown.text, "%") == 0 ? "" : " ", shown.text);
}

wm_label wm_count_label(double count) {
    if (!(count >= 1000 && count < 1e19))
        return wm_number_label(round(count), 6);
    const wm_label digits = wm_label_print("%.0f", count);
    const size_t length = strlen(digits.text);
    wm_label label = {""};
    for (size_t at = 0, used = 0; at < length; at++) {
        if (at > 0 && (length - at) % 3 == 0)
            label.text[used++] = ',';
        label.text[used++] = digits.text[at];
    }
    return label;
}

wm_label wm_duration_label(double seconds) {
    if (!(seconds >= 100))
        return isnan(seconds) ? wm_number_label(seconds, 3)
                              : wm_label_print("%s s", wm_fixed_label(seconds, seconds < 10 ? 2 : 1).text);
    const bool in_hours = seconds >= 6000;
    const double small = round(in_hours ? seconds / 60 : seconds);
    return wm_label_print(in_hours ? "%.0f h %.0f min" : "%.0f min %.0f s", floor(small / 60),
                          fmod(small, 60));
}

wm_label wm_words_label(const char *name) {
    wm_label label = wm_label_print("%s", name);
    for (char *at = strchr(label.text, '_'); at; at = strchr(at, '_'))
        *at = ' ';
    return label;
}
