// The rows of a term in a checkpoint: an id and a state, by ascending id.
#pragma once

#include "engine/fdtd/terms/points.h"

typedef struct wm_fdtd_stored_term {
    char path[WM_FDTD_PATH_SIZE];
    wm_property columns[2];
    uint64_t length; // if they are read
} wm_fdtd_stored_term;

wm_status wm_fdtd_stored_term_open(const wm_fdtd_term *term, const wm_fdtd_plan *plan,
                                   const wm_fdtd_archive *archive, const char *group,
                                   wm_fdtd_stored_term *stored);
// The first row whose id is not below `id`.
wm_status wm_fdtd_find_stored_row(wm_reader *reader, const wm_fdtd_stored_term *stored, uint64_t id,
                                  uint64_t *row);
// For rows that are missing.
wm_status wm_fdtd_refuse_stored_term(const wm_fdtd_stored_term *stored);
