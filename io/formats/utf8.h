// UTF-8.
#pragma once

#include <stddef.h>
#include <stdint.h>

// The length of the well-formed character that starts here, or 0.
size_t wm_utf8_decode(const unsigned char *bytes, size_t size, uint32_t *character);
// The same in a text that ends in a NUL.
size_t wm_utf8_length(const char *text);
