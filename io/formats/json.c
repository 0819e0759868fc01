#include "io/formats/json.h"

#include "engine/util/number_text.h"
#include "engine/util/scoped.h"
#include "io/files/utf8.h"

#include <jansson.h>
#include <math.h>

// Jansson takes only valid UTF-8.
static json_t *string_of(const char *text) {
    WM_SCOPED(wm_text_free) wm_text valid = {0};
    while (*text)
        wm_utf8_append(&valid, wm_utf8_take(&text));
    return json_string(wm_text_string(&valid));
}

static void print_and_free(FILE *stream, json_t *value) {
    if (json_dumpf(value, stream, JSON_ENCODE_ANY) != 0)
        fputs("null", stream);
    json_decref(value);
}

void wm_json_print_string(FILE *stream, const char *text) {
    print_and_free(stream, string_of(text));
}

void wm_json_print_number(FILE *stream, double value) {
    fputs(isfinite(value) ? wm_number_format(value).characters : "null", stream);
}

void wm_json_print_strings(FILE *stream, const char *const *texts, size_t count) {
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(list, string_of(texts[index]));
    print_and_free(stream, list);
}
