#include "engine/util/index_map.h"

#include <stdlib.h>

typedef struct wm_index_entry {
    uint64_t key;
    int32_t number; // the index plus 1, or 0 in a free entry
} entry;

// Keys that differ in their last bits alone, as the cells of a row do, stay side by side.
static entry *place_of(const wm_index_map *map, uint64_t key) {
    size_t place = (size_t)(((key >> 2) * UINT64_C(0x9E3779B97F4A7C15) >> 30) + (key & 3));
    for (;; place++) {
        entry *found = &map->entries[place & (map->capacity - 1)];
        if (found->number == 0 || found->key == key)
            return found;
    }
}

int32_t wm_index_map_find(const wm_index_map *map, uint64_t key) {
    return map->count == 0 ? -1 : place_of(map, key)->number - 1;
}

static wm_status grow(wm_index_map *map) {
    wm_index_map larger = {.capacity = map->capacity ? 2 * map->capacity : 64, .count = map->count};
    WM_TRY_MEMORY(larger.entries = calloc(larger.capacity, sizeof(entry)));
    for (size_t place = 0; place < map->capacity; place++)
        if (map->entries[place].number != 0)
            *place_of(&larger, map->entries[place].key) = map->entries[place];
    free(map->entries);
    *map = larger;
    return WM_OK;
}

wm_status wm_index_map_enter(wm_index_map *map, uint64_t key, size_t fresh, size_t *index) {
    if (fresh >= INT32_MAX)
        return wm_fail("a table cannot hold more than %d items", INT32_MAX);
    WM_TRY(2 * map->count >= map->capacity ? grow(map) : WM_OK);
    entry *found = place_of(map, key);
    if (found->number == 0) {
        *found = (entry){key, (int32_t)fresh + 1};
        map->count++;
    }
    *index = (size_t)found->number - 1;
    return WM_OK;
}

void wm_index_map_free(wm_index_map *map) {
    free(map->entries);
    *map = (wm_index_map){0};
}
