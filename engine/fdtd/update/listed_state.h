// State that is kept only at listed points, as rows of a checkpoint in the order of their ids.
#pragma once

#include "engine/fdtd/update/window.h"

// One partition's rows. The ids ascend.
typedef struct wm_fdtd_listed_state {
    const uint64_t *ids;
    size_t count;
    wm_buffer *values;
} wm_fdtd_listed_state;

typedef struct wm_fdtd_listed_table {
    const char *group, *name;
    wm_type precision;
    int width; // the values in a row
    wm_fdtd_listed_state *subdomains;
    int local_count;
} wm_fdtd_listed_table;

// Collective.
wm_status wm_fdtd_archive_listed(const wm_fdtd_archive *archive, const wm_fdtd_listed_table *table);
