#include "io/formats/json.h"

#include "engine/base/number_text.h"
#include "io/formats/utf8.h"

#include <math.h>

void wm_json_print_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const size_t length = wm_utf8_length((const char *)at);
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
    fputs(isfinite(value) ? wm_number_format(value).characters : "null", stream);
}

void wm_json_print_strings(FILE *stream, const char *const *texts, size_t count) {
    fputc('[', stream);
    for (size_t index = 0; index < count; index++) {
        fputs(index > 0 ? ", " : "", stream);
        wm_json_print_string(stream, texts[index]);
    }
    fputc(']', stream);
}
