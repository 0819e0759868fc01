// What a checkpoint would hold, in the host memory of every rank.
#pragma once

#include "engine/core/simulation.h"

typedef struct wm_memory_item {
    const char *path;
    bool is_property; // a column of rows or an array, and not plain values
    wm_property property;
    uint64_t size[3];
    char *bytes; // NULL if it was left out
} wm_memory_item;

typedef struct wm_memory_store {
    wm_arena arena;
    WM_LIST(wm_memory_item) list;
} wm_memory_store;

// Collective, after a drain. With `only`, it holds that property, the ids of its rows and the short lists of
// values, and just names the rest.
wm_status wm_memory_store_fill(wm_simulation *simulation, const char *only, wm_memory_store *store);
// Collective. Restores a simulation that has just been created.
wm_status wm_memory_store_restore(const wm_memory_store *store, wm_simulation *simulation);
// Collective. Gives a drained simulation the one property at `path`, which its model must be able to amend.
wm_status wm_memory_store_amend(const wm_memory_store *store, const char *path, wm_simulation *simulation);
void wm_memory_store_free(wm_memory_store *store);
// NULL if there is none.
wm_memory_item *wm_memory_store_find(const wm_memory_store *store, const char *path);

static inline size_t wm_memory_item_count(const wm_memory_item *item) {
    return item->size[0] * item->size[1] * item->size[2] * (size_t)item->property.components;
}
