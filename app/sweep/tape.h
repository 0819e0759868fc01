// Records how values follow from one another, so that one pass backwards gives all derivatives of the last.
#pragma once

#include "engine/util/list.h"

typedef struct wm_taped {
    double value;
    size_t entry; // from 1; 0 for a constant
} wm_taped;

// `{0}` is empty.
typedef struct wm_tape {
    WM_LIST(struct wm_tape_entry {
        size_t links_end;
        double slope;
        double *target;
    })
    entries;
    WM_LIST(struct wm_tape_link {
        size_t entry;
        double slope;
    })
    links;
} wm_tape;

// These two set the value's entry. The derivative by a source is added to `target`.
wm_status wm_tape_source(wm_tape *tape, double *target, wm_taped *value);
// `slopes` are the value's derivatives by its operands.
wm_status wm_tape_join(wm_tape *tape, const wm_taped *operands, const double *slopes, size_t count,
                       wm_taped *value);
// Only once.
void wm_tape_rewind(wm_tape *tape, wm_taped result);
void wm_tape_free(wm_tape *tape);
