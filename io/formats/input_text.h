// Input files, as UTF-8 however they were saved.
#pragma once

#include "engine/base/text.h"

enum { WM_MAX_CASE_BYTES = 8 << 20 };

// Appends the bytes of a file, and refuses more than `limit` of them.
wm_status wm_input_load(const char *path, size_t limit, wm_text *bytes);
// Takes UTF-8, UTF-16 or Windows-1252. Drops byte-order marks and makes every kind of space a plain one.
// `name` is for messages.
wm_status wm_input_decode(const char *name, const char *bytes, size_t size, wm_text *text);
