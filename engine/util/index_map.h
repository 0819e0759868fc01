// A hash table from whole numbers to indices. `{0}` is an empty one.
#pragma once

#include "engine/util/status.h"

#include <stdint.h>

typedef struct wm_index_map {
    struct wm_index_entry *entries;
    size_t capacity, count;
} wm_index_map;

// Gives -1 for a key that it lacks.
int32_t wm_index_map_find(const wm_index_map *map, uint64_t key);
// Gives the key's index, which becomes `fresh` if it has none.
wm_status wm_index_map_enter(wm_index_map *map, uint64_t key, size_t fresh, size_t *index);
void wm_index_map_free(wm_index_map *map);
