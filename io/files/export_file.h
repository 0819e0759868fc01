// The tables and pictures that the user names with -o. They have no room for a mark, so each gets a stamp of
// its size and time, and only a file that still agrees with its stamp is replaced.
#pragma once

#include "io/files/files.h"

// Refuses unless the file is missing, or an export that has not changed.
wm_status wm_export_file_check(const char *path);
// Checks, writes and stamps it.
wm_status wm_export_file_produce(const char *path, wm_file_producer *produce, void *context);
