#include "io/results/stored_text.h"

#include "io/files/input_text.h"

#include <errno.h>
#include <iconv.h>
#include <string.h>

enum { PIECE_BYTES = 4096 };

// Leaves `*is_text` false for a binary file, as a rule after its first piece.
static wm_status convert(const char *encoding, const wm_input_file *file, wm_text *text, bool *is_text) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return wm_fail("cannot convert the stored %s from %s: %s", file->name, encoding, strerror(errno));
    char *input = (char *)file->bytes, piece[PIECE_BYTES];
    // A table could end with Ctrl-Z.
    size_t left = file->size - (file->size > 0 && input[file->size - 1] == '\x1a' && !strstr(encoding, "16"));
    for (*is_text = true; *is_text && left > 0;) {
        char *output = piece;
        size_t room = sizeof piece;
        const bool is_valid = iconv(converter, &input, &left, &output, &room) != (size_t)-1 || errno == E2BIG;
        *is_text = is_valid && wm_input_plain_spaces(piece, sizeof piece - room, text) == sizeof piece - room;
    }
    iconv_close(converter);
    return wm_text_status(text);
}

// The choice must be that of version 1, even where it was wrong, or the run would go on with other input.
static wm_status decode(const wm_input_file *file, wm_text *text, bool *is_text) {
    const char *bytes = file->bytes;
    if (file->size >= 2 && (memcmp(bytes, "\xFF\xFE", 2) == 0 || bytes[1] == 0))
        return convert("UTF-16LE", file, text, is_text);
    if (file->size >= 2 && (memcmp(bytes, "\xFE\xFF", 2) == 0 || bytes[0] == 0))
        return convert("UTF-16BE", file, text, is_text);
    WM_TRY(convert("UTF-8", file, text, is_text));
    if (*is_text)
        return WM_OK;
    wm_text_free(text);
    return convert("WINDOWS-1252", file, text, is_text);
}

wm_status wm_stored_text_migrate(wm_arena *arena, wm_input_file *file) {
    WM_SCOPED(wm_text_free) wm_text text = {0};
    bool is_text = false;
    WM_TRY(decode(file, &text, &is_text));
    if (is_text)
        *file = (wm_input_file){file->name, wm_arena_print(arena, "%s", wm_text_string(&text)), text.length};
    WM_TRY_MEMORY(file->bytes);
    return WM_OK;
}

wm_status wm_stored_text_compare(wm_input_file first, wm_input_file second, bool *is_same) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    WM_TRY(wm_stored_text_migrate(&arena, &first));
    WM_TRY(wm_stored_text_migrate(&arena, &second));
    *is_same = first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0;
    return WM_OK;
}
