// The `optimize` section, which only the commands that need it read.
#pragma once

#include "io/case/read_case.h"

typedef struct wm_goal {
    const char *objective; // an expression as in `collect`
    wm_location where;     // of that
    bool maximizes;
    int64_t iterations, starts, seed;
    const char **draft; // as `--set` takes them
    size_t draft_count;
    wm_location draft_where;
} wm_goal;

// Refuses a case without that section or without a design.
wm_status wm_read_goal(wm_case *description, const wm_case_source *source, wm_goal *goal);
