#include "io/formats/input_text.h"

#include "io/formats/utf8.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

wm_status wm_input_load(const char *path, size_t limit, wm_text *bytes) {
    const wm_location where = {.file = path};
    FILE *file = fopen(path, "rb");
    if (!file)
        return wm_refuse_at(where, "cannot open the file: %s", strerror(errno));
    char block[4096];
    struct stat facts;
    const bool is_too_large =
        fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode) && (size_t)facts.st_size > limit;
    size_t total = 0, count = is_too_large ? 0 : sizeof block;
    while (count == sizeof block && total <= limit) {
        count = fread(block, 1, sizeof block, file);
        wm_text_append(bytes, block, count);
        total += count;
    }
    const int error = ferror(file) ? errno : 0;
    fclose(file);
    if (error)
        return wm_refuse_at(where, "cannot read the file: %s", strerror(error));
    if (is_too_large || total > limit)
        return wm_refuse_at(where, "the file is larger than %zu MiB", limit >> 20);
    return wm_text_status(bytes);
}

// Gives the character at the start of the bytes and its length, which is 0 if it is malformed.
typedef size_t decoder(const unsigned char *bytes, size_t size, uint32_t *character);

static size_t decode_windows_1252(const unsigned char *bytes, size_t size, uint32_t *character) {
    static const uint16_t unlike_latin_1[32] = {
        0x20AC, 0,      0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0,      0x017D, 0,      0,      0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0,      0x017E, 0x0178};
    (void)size;
    *character = bytes[0] >= 0x80 && bytes[0] < 0xA0 ? unlike_latin_1[bytes[0] - 0x80] : bytes[0];
    return 1;
}

static size_t decode_utf16(const unsigned char *bytes, size_t size, size_t high, uint32_t *character) {
    if (size < 2)
        return 0;
    *character = (uint32_t)bytes[high] << 8 | bytes[1 - high];
    if ((*character & 0xFC00) != 0xD800)
        return 2;
    if (size < 4 || (bytes[2 + high] & 0xFC) != 0xDC)
        return 0;
    *character = 0x10000 + ((*character & 0x3FF) << 10 | (bytes[2 + high] & 3U) << 8 | bytes[3 - high]);
    return 4;
}

static size_t decode_utf16_little(const unsigned char *bytes, size_t size, uint32_t *character) {
    return decode_utf16(bytes, size, 1, character);
}

static size_t decode_utf16_big(const unsigned char *bytes, size_t size, uint32_t *character) {
    return decode_utf16(bytes, size, 0, character);
}

static decoder *choose_decoder(const unsigned char *bytes, size_t size) {
    if (size >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || bytes[1] == 0))
        return decode_utf16_little;
    if (size >= 2 && ((bytes[0] == 0xFE && bytes[1] == 0xFF) || bytes[0] == 0))
        return decode_utf16_big;
    uint32_t character = 0;
    for (size_t at = 0, length = 0; at < size; at += length) {
        length = wm_utf8_decode(bytes + at, size - at, &character);
        if (length == 0)
            return decode_windows_1252;
    }
    return wm_utf8_decode;
}

static void append_utf8(wm_text *text, uint32_t character) {
    static const unsigned char leads[] = {0, 0, 0xC0, 0xE0, 0xF0};
    const size_t length = character < 0x80 ? 1 : character < 0x800 ? 2 : character < 0x10000 ? 3 : 4;
    char bytes[4];
    for (size_t index = length - 1; index > 0; index--, character >>= 6)
        bytes[index] = (char)(0x80 | (character & 0x3F));
    bytes[0] = (char)(leads[length] | character);
    wm_text_append(text, bytes, length);
}

static bool is_text(uint32_t character) {
    if (character < ' ')
        return character == '\t' || character == '\n' || character == '\r';
    return (character < 0x7F || character >= 0xA0) && (character < 0xD800 || character > 0xDFFF) &&
           character <= 0x10FFFF;
}

static bool is_other_space(uint32_t character) {
    return character == 0xA0 || (character >= 0x2002 && character <= 0x200A) || character == 0x202F;
}

wm_status wm_input_decode(const char *name, const char *bytes, size_t size, wm_text *text) {
    const unsigned char *input = (const unsigned char *)bytes;
    decoder *decode = choose_decoder(input, size);
    wm_location where = {name, 1, 1};
    for (size_t at = 0, length = 0; at < size; at += length) {
        uint32_t character = 0;
        length = decode(input + at, size - at, &character);
        if (length == 0 || !is_text(character))
            return wm_refuse_at(where, "this is not text in UTF-8, UTF-16 or Windows-1252");
        if (character == 0xFEFF || character == 0x200B)
            continue;
        append_utf8(text, is_other_space(character) ? ' ' : character);
        where.line += character == '\n';
        where.column = character == '\n' ? 1 : where.column + 1;
    }
    return wm_text_status(text);
}
