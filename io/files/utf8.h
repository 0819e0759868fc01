// The characters of a text that is shown or written, whose bytes may be anything.
#pragma once

#include "engine/util/text.h"

#include <stdint.h>

enum { WM_REPLACEMENT_CHARACTER = 0xFFFD };

// Steps over one character. A byte that is not UTF-8 gives the replacement character.
int32_t wm_utf8_take(const char **text);
void wm_utf8_append(wm_text *text, int32_t character);
