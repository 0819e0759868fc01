// Traces an OpenCL compiler's errors back to the user's files within a program's source. Some compilers obey
// #line, and others count the lines of the whole source.
#pragma once

#include "engine/util/text.h"

// Says that the user's file follows, up to the next #line. `label` is an identifier, unique in the source.
void wm_build_log_mark_input(wm_text *source, const char *label, const char *path);
// Refuses with the log's first error that lies in a marked file, at its line there. WM_OK if there is none.
wm_status wm_build_log_blame_input(const char *source, const char *log);
