#include "io/formats/utf8.h"

#include <stdbool.h>

enum { LONGEST = 4 };

size_t wm_utf8_decode(const unsigned char *bytes, size_t size, uint32_t *character) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *character = bytes[0];
    if (bytes[0] < 0x80)
        return 1;
    const size_t length = 2U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8 || length > size)
        return 0;
    *character &= 0x7FU >> length;
    for (size_t index = 1; index < length; index++) {
        if ((bytes[index] & 0xC0) != 0x80)
            return 0;
        *character = *character << 6 | (bytes[index] & 0x3FU);
    }
    const bool is_surrogate = *character >= 0xD800 && *character <= 0xDFFF;
    return *character >= smallest[length] && *character <= 0x10FFFF && !is_surrogate ? length : 0;
}

size_t wm_utf8_length(const char *text) {
    uint32_t character;
    // A NUL ends the decoding, as it continues no character.
    return wm_utf8_decode((const unsigned char *)text, LONGEST, &character);
}
