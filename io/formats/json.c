#include "io/formats/json.h"

#include "io/formats/number_text.h"

#include <math.h>
#include <stdbool.h>

// The length of the well-formed UTF-8 sequence of several bytes that starts here, or 0.
static size_t sequence_length(const unsigned char *text) {
    static const unsigned lowest_code[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0xC0 || text[0] >= 0xF8)
        return 0;
    const size_t length = 2U + (text[0] >= 0xE0) + (text[0] >= 0xF0);
    unsigned code = text[0] & (0x7FU >> length);
    for (size_t index = 1; index < length; index++) {
        if ((text[index] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (text[index] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= lowest_code[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

void wm_json_print_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = *at < 0x80 ? 1 : sequence_length(at);
        if (*at == '"' || *at == '\\')
            fprintf(stream, "\\%c", *at);
        else if (*at < 0x20 || length == 0)
            fprintf(stream, "\\u%04x", length == 0 ? 0xFFFDU : *at);
        else
            fwrite(at, 1, length, stream);
        at += length == 0 ? 1 : length;
    }
    fputc('"', stream);
}

void wm_json_print_number(FILE *stream, double value) {
    if (isfinite(value))
        wm_print_number(stream, value);
    else
        fputs("null", stream);
}

void wm_json_print_strings(FILE *stream, const char *const *texts, size_t count) {
    fputc('[', stream);
    for (size_t index = 0; index < count; index++) {
        fputs(index > 0 ? ", " : "", stream);
        wm_json_print_string(stream, texts[index]);
    }
    fputc(']', stream);
}
