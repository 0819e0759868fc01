#include "io/charts/markup.h"

#include "io/files/utf8.h"

#include <resolv.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

// XML has no way to write most control characters, U+FFFE or U+FFFF.
static bool is_writable(int32_t character) {
    return character < ' ' ? strchr("\t\n\r", character) != NULL : character != 0xFFFE && character != 0xFFFF;
}

static void append_escaped(wm_text *page, const char *text) {
    while (*text) {
        const int32_t character = wm_utf8_take(&text);
        if (character <= '>' && strchr("&<>\"'", character))
            wm_text_print(page, "&#%d;", character);
        else
            wm_utf8_append(page, is_writable(character) ? character : WM_REPLACEMENT_CHARACTER);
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
    const size_t room = 4 * (bytes->length / 3 + 1) + 1;
    char *digits = malloc(room);
    const bool is_encoded =
        digits && b64_ntop((const unsigned char *)wm_text_string(bytes), bytes->length, digits, room) >= 0;
    wm_text_print(page, "data:%s;base64,%s", media_type, is_encoded ? digits : "");
    page->out_of_memory |= bytes->out_of_memory || !is_encoded;
    free(digits);
}
