// Tells the files that Wavemote wrote from all others, by what they hold, so that it works on a folder that
// was copied. Only these may be replaced or removed. CSV files have no mark: they are compared with their
// tables.
#pragma once

#include "engine/util/status.h"

#include <stdbool.h>

// The name says which kind of file to expect. A link is never ours.
bool wm_file_is_ours(const char *path);
// Refuses unless the file is ours or missing.
wm_status wm_require_replaceable(const char *path);
// Refuses, for a file that is in the way.
wm_status wm_refuse_foreign(const char *path);
// Refuses unless a folder or nothing bears the name.
wm_status wm_require_plain_folder(const char *path);
