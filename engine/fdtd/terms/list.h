#pragma once

#include "engine/fdtd/update/term.h"

typedef struct wm_fdtd_term_list {
    const wm_fdtd_term_type *types[WM_MOST_MATERIAL_TERMS];
    int count;
} wm_fdtd_term_list;

// The material terms, in the order in which a step applies them.
wm_fdtd_term_list wm_fdtd_list_terms(void);
