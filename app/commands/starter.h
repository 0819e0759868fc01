// A case to start from: one of the examples, with comments that explain its sections.
#pragma once

#include "io/files/files.h"

// Writes NAME.yaml, and beside it the tables that the example names. It never replaces a file. A NULL example
// is the one called NAME, or else the usual one.
wm_status wm_starter_write(const char *name, const char *example, wm_path *path);
