// The versions of the libraries that read and write files.
#pragma once

#include "engine/util/text.h"

// Appends a line for each.
void wm_io_print_versions(wm_text *text);
