// The migration of the files in a stored case of version 1, whose text could be in UTF-16 or Windows-1252.
#pragma once

#include "engine/case/case.h"

// Turns such text into UTF-8, in the arena's memory. Any other file stays as it is.
wm_status wm_stored_text_migrate(wm_arena *arena, wm_input_file *file);
// Whether two files are the same, or hold the same text as version 1 read it.
wm_status wm_stored_text_compare(wm_input_file first, wm_input_file second, bool *is_same);
