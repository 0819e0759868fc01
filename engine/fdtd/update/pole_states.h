// Where the states of the poles lie, for halos and checkpoints. kernels/fdtd/update/poles.cl explains them.
#pragma once

#include "engine/fdtd/update/subdomain.h"

// These match the kernels'.
enum { WM_FDTD_UNIT_RUN = 8 };
#define WM_FDTD_DEFERRED 0x80000000U
#define WM_FDTD_DAMPED 0x80000000U
#define WM_FDTD_FREE 0x40000000U

// One pole at one component. Its id is ((cell * 3 + component) << 16) + pole, with the cell's place in the
// whole grid, and means nothing beyond a periodic side.
typedef struct wm_fdtd_pole_entry {
    uint64_t id;
    size_t place; // of its change among the states. The polarisation lies WM_FDTD_UNIT_RUN vectors further on
} wm_fdtd_pole_entry;

typedef WM_LIST(wm_fdtd_pole_entry) wm_fdtd_pole_entries;

// A copy of the subdomain's arrays for each site.
typedef struct wm_fdtd_pole_map {
    const wm_fdtd_subdomain *subdomain;
    uint32_t *blocks, *first_units;
} wm_fdtd_pole_map;

wm_status wm_fdtd_pole_map_read(const wm_fdtd_subdomain *subdomain, wm_arena *arena, wm_fdtd_pole_map *map);
// Appends those of some cells, by ascending id.
wm_status wm_fdtd_list_pole_entries(const wm_fdtd_pole_map *map, const wm_fdtd_box *cells,
                                    wm_fdtd_pole_entries *entries);
