// The group /case of checkpoints and results: all that is needed to read the case again.
#pragma once

#include "engine/base/case.h"
#include "io/hdf5/input_file.h"
#include "io/hdf5/output_file.h"

typedef struct wm_stored_case {
    const wm_input_file *files;
    size_t file_count;
    const char *const *overrides;
    size_t override_count;
    const char *end; // the last `--end`, or NULL
} wm_stored_case;

wm_status wm_stored_case_write(wm_output_file *file, const wm_stored_case *stored);
wm_status wm_stored_case_read(const wm_input_hdf5 *file, wm_arena *arena, wm_stored_case *stored);
// Reads the case as its run last had it. Free it with wm_case_free; on failure it is NULL.
wm_status wm_stored_case_describe(const wm_stored_case *stored, wm_case **description);
