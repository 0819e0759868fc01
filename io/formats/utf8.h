// UTF-8.
#pragma once

#include <stddef.h>

// The length of the well-formed character that starts here, or 0.
size_t wm_utf8_length(const char *text);
