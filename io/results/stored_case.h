// The group /case of checkpoints and results: all that is needed to read the case again.
#pragma once

#include "engine/case/case.h"
#include "io/hdf5/input_file.h"
#include "io/hdf5/output_file.h"

typedef struct wm_stored_case {
    const wm_input_file *files;
    size_t file_count;
    const char *const *overrides;
    size_t override_count;
    const char *end; // the last `--end`, or NULL
    // Its files stay as they were stored, also in later checkpoints, and are migrated whenever it is
    // described.
    bool is_version_1;
    bool predates_version_3; // see wm_case
} wm_stored_case;

// It points into the description.
wm_stored_case wm_stored_case_of(const wm_case *description);

wm_status wm_stored_case_write(wm_output_file *file, const wm_stored_case *stored);
wm_status wm_stored_case_read(const wm_input_hdf5 *file, wm_arena *arena, wm_stored_case *stored);
// Reads the case as its run last had it. Free it with wm_case_free; on failure it is NULL.
wm_status wm_stored_case_describe(const wm_stored_case *stored, wm_case **description);
// Gives the name of the first file that is not as it was stored, or NULL.
wm_status wm_stored_case_find_changed_file(const wm_stored_case *stored, const wm_case *description,
                                           const char **name);
bool wm_stored_case_has_overrides_of(const wm_stored_case *stored, const wm_case *description);
