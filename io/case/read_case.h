// From a YAML file and its overrides to the typed description.
#pragma once

#include "engine/case/case.h"
#include "engine/expression/parse.h"
#include "io/case/yaml/node.h"

// What a case was read from, after its overrides. It lasts as long as the description.
typedef struct wm_case_source {
    wm_node root;
    wm_scope parameters;
} wm_case_source;

typedef struct wm_case_request {
    const char *path;
    const char *const *overrides; // each "NAME=VALUE", as `--set` takes it
    size_t override_count;
    // If given, the case and the files it names come from here instead of the disk, as from a checkpoint.
    const wm_input_file *files;
    size_t file_count;
    bool is_version_1; // of those files; see wm_case
    bool predates_version_3;
    wm_case_source *source; // filled if given
} wm_case_request;

// The case copies all that it needs from the request. On failure `*description` is NULL.
wm_status wm_case_read(const wm_case_request *request, wm_case **description);
// Takes NULL.
void wm_case_free(wm_case *description);

// For WM_SCOPED.
static inline void wm_case_release(wm_case **description) {
    wm_case_free(*description);
}
