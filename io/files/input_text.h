// Input files, and the text in them.
#pragma once

#include "engine/util/scoped.h"
#include "engine/util/text.h"

enum { WM_MAX_CASE_BYTES = 8 << 20 };

// Appends the bytes of a file, and refuses more than `limit` of them.
wm_status wm_input_load(const char *path, size_t limit, wm_text *bytes);
// Appends UTF-8 with every kind of space made a plain one and without byte-order marks, as far as the bytes
// are such text. Gives how many it took.
size_t wm_input_plain_spaces(const char *bytes, size_t size, wm_text *text);
// The same for a whole file: any other byte is refused. `name` is for messages.
wm_status wm_input_decode(const char *name, const char *bytes, size_t size, wm_text *text);
// That refusal, with the line of the byte at `offset`.
wm_status wm_input_refuse_byte(const char *name, const char *bytes, size_t offset);
