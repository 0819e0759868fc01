// A property is a named quantity held on the device for each particle or grid point. One table of them
// drives allocation, sorting, halos, migration, checkpoints and snapshots.
#pragma once

#include "engine/util/numbers.h"

enum {
    WM_PROPERTY_STATE = 1,    // goes into checkpoints; anything else is scratch
    WM_PROPERTY_HALO = 2,     // read from neighbours, so other partitions hold copies
    WM_PROPERTY_INTERNAL = 4, // means nothing to users, so probes and snapshots do not offer it
};

typedef struct wm_property {
    const char *name;
    wm_type type;
    int components;
    const char *unit;
    unsigned flags;
} wm_property;

enum { WM_MAX_PROPERTIES = 64 };

// A particle set or a grid. Bit i of a wm_property_mask stands for property i.
typedef struct wm_property_table {
    const char *name;
    wm_property properties[WM_MAX_PROPERTIES];
    int count;
} wm_property_table;

typedef uint64_t wm_property_mask;

static inline size_t wm_property_bytes(const wm_property *property) {
    return wm_type_size(property->type) * (size_t)property->components;
}

static inline wm_property_mask wm_property_bit(int index) {
    return (wm_property_mask)1 << index;
}

static inline bool wm_property_in(wm_property_mask mask, int index) {
    return (mask >> index & 1) != 0;
}

wm_status wm_property_add(wm_property_table *table, wm_property property);
// The index of the property whose name is the first `length` characters of `name`, or -1.
int wm_property_find(const wm_property_table *table, const char *name, size_t length);
wm_property_mask wm_property_select(const wm_property_table *table, unsigned flags);
