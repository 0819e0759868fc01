#include "io/formats/stl.h"

#include "engine/util/number_text.h"
#include "io/files/input_text.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

// A binary file has a header of any 80 bytes and a count, and for each facet a normal, three corners and two
// spare bytes.
enum { COUNT_PLACE = 80, FIRST_FACET = 84, FACET_BYTES = 50, NORMAL_BYTES = 12, LONGEST_NUMBER = 100 };

static uint32_t little_endian(const char *bytes) {
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return le32toh(value);
}

static wm_status parse_binary(const wm_input_file *file, wm_facets *facets) {
    const wm_location where = {.file = file->name};
    if (file->size < FIRST_FACET)
        return wm_refuse_at(where, "the file is cut short: a binary STL file has at least %d bytes, not %zu",
                            FIRST_FACET, file->size);
    const size_t promised = little_endian(file->bytes + COUNT_PLACE),
                 count = (file->size - FIRST_FACET) / FACET_BYTES;
    // Programs that write as they go may leave the count at 0.
    if (promised != count && (promised > 0 || (file->size - FIRST_FACET) % FACET_BYTES != 0))
        return wm_refuse_at(where,
                            "the file is %s, or is no STL file: its header promises %zu triangles, and it "
                            "holds %zu; if it is text, save it as UTF-8",
                            promised > count ? "cut short" : "too long", promised, count);
    WM_RESERVE(facets, count + 1);
    for (size_t index = 0; index < count; index++) {
        const char *bytes = file->bytes + FIRST_FACET + index * FACET_BYTES + NORMAL_BYTES;
        for (int place = 0; place < 9; place++) {
            const uint32_t bits = little_endian(bytes + 4 * place);
            float value;
            memcpy(&value, &bits, sizeof value);
            if (!isfinite(value))
                return wm_refuse_at(where, "triangle %zu has a coordinate that is not finite", index + 1);
            facets->items[index].corners[place / 3][place % 3] = value;
        }
    }
    facets->count = count;
    return WM_OK;
}

typedef struct scanner {
    const char *word, *end; // of the text
    size_t length;          // of the word; 0 at the end
    wm_location where;
} scanner;

static bool is_space(char character) {
    return (unsigned char)character <= ' ';
}

static void advance(scanner *text) {
    const char *at = text->word + text->length;
    for (; at < text->end && is_space(*at); at++)
        text->where.line += *at == '\n' || (*at == '\r' && at[1] != '\n');
    for (text->word = at; at < text->end && !is_space(*at);)
        at++;
    text->length = (size_t)(at - text->word);
}

static bool word_is(const scanner *text, const char *word) {
    return text->length == strlen(word) && strncasecmp(text->word, word, text->length) == 0;
}

static wm_status refuse_word(const scanner *text, const char *expected) {
    if (text->length == 0 || text->word + text->length == text->end)
        return wm_refuse_at(text->where, "the file is cut short: it ends before 'endsolid'");
    return wm_refuse_at(text->where, "expected %s, not '%.*s'", expected, (int)WM_MIN(text->length, 40),
                        text->word);
}

static wm_status expect(scanner *text, const char *word) {
    if (!word_is(text, word)) {
        char quoted[16];
        snprintf(quoted, sizeof quoted, "'%s'", word);
        return refuse_word(text, quoted);
    }
    advance(text);
    return WM_OK;
}

// Some programs write the decimal comma of their locale.
static wm_status read_coordinate(scanner *text, double *value) {
    char number[LONGEST_NUMBER + 1];
    const size_t length = WM_MIN(text->length, LONGEST_NUMBER);
    for (size_t index = 0; index < length; index++)
        number[index] = (char)(text->word[index] == ',' ? '.' : text->word[index]);
    number[length] = '\0';
    if (length == 0 || wm_number_parse(number, 0, value) != text->length || !isfinite(*value))
        return refuse_word(text, "a finite coordinate");
    advance(text);
    return WM_OK;
}

static wm_status read_facet(scanner *text, wm_facets *facets) {
    wm_facet facet = {0};
    WM_TRY(expect(text, "facet"));
    if (word_is(text, "normal"))
        for (int word = 0; word < 4 && !word_is(text, "outer"); word++)
            advance(text);
    WM_TRY(expect(text, "outer"));
    WM_TRY(expect(text, "loop"));
    for (int corner = 0; corner < 3; corner++) {
        WM_TRY(expect(text, "vertex"));
        for (int axis = 0; axis < 3; axis++)
            WM_TRY(read_coordinate(text, &facet.corners[corner][axis]));
    }
    WM_TRY(expect(text, "endloop"));
    WM_APPEND(facets, facet);
    return expect(text, "endfacet");
}

// Passes a keyword and the name that follows it on its line.
static void skip_line(scanner *text) {
    for (const int line = text->where.line; text->length > 0 && text->where.line == line;)
        advance(text);
}

static wm_status parse_text(const char *name, const char *characters, size_t length, wm_facets *facets) {
    scanner text = {characters, characters + length, 0, {name, 1, 0}};
    advance(&text);
    while (text.length > 0) {
        if (strncasecmp(text.word, "solid", strlen("solid")) != 0)
            return wm_refuse_at(text.where, "this is no STL file: expected 'solid', not '%.*s'",
                                (int)WM_MIN(text.length, 40), text.word);
        skip_line(&text);
        while (strncasecmp(text.word, "endsolid", strlen("endsolid")) != 0)
            WM_TRY(read_facet(&text, facets));
        skip_line(&text);
    }
    return WM_OK;
}

// Padding at the end aside.
static bool is_ascii(const wm_input_file *file) {
    size_t end = file->size;
    while (end > 0 && is_space(file->bytes[end - 1]))
        end--;
    for (size_t index = 0; index < end; index++) {
        const unsigned char byte = (unsigned char)file->bytes[index];
        if (byte > '~' || (byte < ' ' && (byte < '\t' || byte > '\r')))
            return false;
    }
    return true;
}

// Many binary files begin with "solid" too, so their size and their bytes decide.
static wm_status parse(const wm_input_file *file, wm_facets *facets) {
    if (file->size >= FIRST_FACET &&
        file->size == FIRST_FACET + FACET_BYTES * (size_t)little_endian(file->bytes + COUNT_PLACE))
        return parse_binary(file, facets);
    if (is_ascii(file))
        return parse_text(file->name, file->bytes, file->size, facets);
    WM_SCOPED(wm_text_free) wm_text decoded = {0};
    const wm_status status = wm_input_decode(file->name, file->bytes, file->size, &decoded);
    // Every binary file has a NUL, in its count.
    if (status == WM_BAD_INPUT && memchr(file->bytes, 0, file->size))
        return parse_binary(file, facets);
    WM_TRY(status);
    return parse_text(file->name, wm_text_string(&decoded), decoded.length, facets);
}

wm_status wm_stl_parse(const wm_input_file *file, wm_facets *facets) {
    WM_TRY(parse(file, facets));
    const wm_location where = {.file = file->name};
    if (facets->count > WM_MOST_TRIANGLES)
        return wm_refuse_at(where, "the mesh has more than %d triangles", WM_MOST_TRIANGLES);
    return facets->count > 0 ? WM_OK : wm_refuse_at(where, "the mesh is empty: the file holds no triangle");
}
