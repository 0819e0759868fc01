#include "io/files/input_text.h"

#include "io/files/utf8.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <utf8proc.h>

enum { BYTE_ORDER_MARK = 0xFEFF, ZERO_WIDTH_SPACE = 0x200B };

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

size_t wm_input_plain_spaces(const char *bytes, size_t size, wm_text *text) {
    size_t at = 0;
    int32_t character = 0;
    for (ptrdiff_t length = 0; at < size; at += (size_t)length) {
        length = utf8proc_iterate((const uint8_t *)bytes + at, (ptrdiff_t)(size - at), &character);
        const utf8proc_category_t category = utf8proc_category(character);
        const bool is_layout = character == '\t' || character == '\n' || character == '\r';
        if (length < 0 || (category == UTF8PROC_CATEGORY_CC && !is_layout))
            break;
        if (character != BYTE_ORDER_MARK && character != ZERO_WIDTH_SPACE)
            wm_utf8_append(text, category == UTF8PROC_CATEGORY_ZS ? ' ' : character);
    }
    return at;
}

wm_status wm_input_refuse_byte(const char *name, const char *bytes, size_t offset) {
    wm_location where = {name, 1, 1};
    for (size_t at = 0; at < offset; at++) {
        const bool ends_line = bytes[at] == '\n' || (bytes[at] == '\r' && bytes[at + 1] != '\n');
        where.line += ends_line;
        where.column = ends_line ? 1 : where.column + 1;
    }
    return wm_refuse_at(where, "this is not text in UTF-8; save the file as UTF-8");
}

wm_status wm_input_decode(const char *name, const char *bytes, size_t size, wm_text *text) {
    const size_t taken = wm_input_plain_spaces(bytes, size, text);
    return taken < size ? wm_input_refuse_byte(name, bytes, taken) : wm_text_status(text);
}
