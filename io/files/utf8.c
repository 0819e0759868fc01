#include "io/files/utf8.h"

#include <string.h>
#include <utf8proc.h>

enum { LONGEST = 4 };

int32_t wm_utf8_take(const char **text) {
    int32_t character = 0;
    const ptrdiff_t length =
        utf8proc_iterate((const uint8_t *)*text, (ptrdiff_t)strnlen(*text, LONGEST), &character);
    *text += length > 0 ? length : 1;
    return length > 0 ? character : WM_REPLACEMENT_CHARACTER;
}

void wm_utf8_append(wm_text *text, int32_t character) {
    uint8_t bytes[LONGEST];
    wm_text_append(text, (const char *)bytes, (size_t)utf8proc_encode_char(character, bytes));
}
