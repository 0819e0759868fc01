#include "io/report/markup.h"

#include "io/formats/utf8.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// XML has no way to write most control characters, U+FFFE or U+FFFF.
static bool is_writable(const char *text, size_t length) {
    if (length == 1)
        return (unsigned char)*text >= ' ' || strchr("\t\n\r", *text);
    return length > 0 && strncmp(text, "\xEF\xBF\xBE", 3) != 0 && strncmp(text, "\xEF\xBF\xBF", 3) != 0;
}

static void append_escaped(wm_text *page, const char *text) {
    while (*text) {
        const size_t length = wm_utf8_length(text);
        if (!is_writable(text, length))
            wm_text_print(page, "\xEF\xBF\xBD");
        else if (strchr("&<>\"'", *text))
            wm_text_print(page, "&#%d;", *text);
        else
            wm_text_append(page, text, length);
        text += length == 0 ? 1 : length;
    }
}

// Takes what follows a '%', and gives what follows the conversion.
static const char *convert(wm_text *page, const char *format, va_list *arguments) {
    int precision = 6;
    if (*format == '.')
        for (precision = 0, format++; *format >= '0' && *format <= '9'; format++)
            precision = 10 * precision + (*format - '0');
    if (*format == 's')
        append_escaped(page, va_arg(*arguments, const char *));
    else if (*format == 'd')
        wm_text_print(page, "%d", va_arg(*arguments, int));
    else if (*format == 'f' || *format == 'g')
        wm_text_print(page, *format == 'f' ? "%.*f" : "%.*g", precision, va_arg(*arguments, double));
    else if (*format == 'z')
        wm_text_print(page, "%zu", va_arg(*arguments, size_t));
    else
        wm_text_append(page, "%", 1);
    return format + (*format == 'z' ? 2 : 1);
}

void wm_markup(wm_text *page, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    while (*format) {
        const size_t plain = strcspn(format, "%");
        wm_text_append(page, format, plain);
        format = format[plain] ? convert(page, format + plain + 1, &arguments) : format + plain;
    }
    va_end(arguments);
}

void wm_markup_include(wm_text *page, const wm_text *part) {
    wm_text_append(page, wm_text_string(part), part->length);
    page->out_of_memory |= part->out_of_memory;
}

void wm_markup_data_url(wm_text *page, const char *media_type, const wm_text *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/=";
    const unsigned char *input = (const unsigned char *)wm_text_string(bytes);
    wm_text_print(page, "data:%s;base64,", media_type);
    for (size_t at = 0; at < bytes->length; at += 3) {
        const size_t left = bytes->length - at;
        const uint32_t bits = (uint32_t)input[at] << 16 | (left > 1 ? (uint32_t)input[at + 1] << 8 : 0) |
                              (left > 2 ? input[at + 2] : 0U);
        const char group[] = {digits[bits >> 18], digits[bits >> 12 & 63],
                              digits[left > 1 ? bits >> 6 & 63 : 64], digits[left > 2 ? bits & 63 : 64]};
        wm_text_append(page, group, sizeof group);
    }
    page->out_of_memory |= bytes->out_of_memory;
}
