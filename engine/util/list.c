#include "engine/util/list.h"

#include <stdint.h>
#include <stdlib.h>

void *wm_list_grow(void *items, size_t *capacity, size_t needed, size_t size) {
    if (items && needed <= *capacity)
        return items;
    if (needed > SIZE_MAX / 4 / size)
        return NULL;
    const size_t geometric = *capacity + *capacity / 2 + 8;
    const size_t grown = needed > geometric ? needed : geometric;
    void *larger = realloc(items, grown * size);
    if (larger)
        *capacity = grown;
    return larger;
}
