// The poles that belong to blocks of coefficients, laid out as kernels/fdtd/update/poles.cl reads them.
#pragma once

#include "engine/fdtd/grid/decomposition.h"
#include "engine/fdtd/materials/response.h"
#include "engine/fdtd/raster/pole_table.h"
#include "engine/util/list.h"

enum { WM_FDTD_RECURRENCE_SIZE = 4, WM_FDTD_VECTOR_PLACES = 3 * WM_FDTD_WIDEST_VECTOR };

// One pole in one block. A place is a lane, plus the lanes times the number of a component among those of E
// that the grid holds.
typedef struct wm_fdtd_block_pole {
    uint64_t places; // that it acts at, as a mask
    uint32_t pole;
    uint32_t damped; // which of the damped recurrences it takes, from 1; or 0
} wm_fdtd_block_pole;

// Those of some blocks. The last two are in the grid's precision.
typedef struct wm_fdtd_block_poles {
    WM_LIST(uint32_t) ends; // of each block's poles, which ascend
    WM_LIST(wm_fdtd_block_pole) poles;
    wm_bytes shares, damped;
} wm_fdtd_block_poles;

// A block's poles while its vector is painted.
typedef struct wm_fdtd_pole_draft {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_listed_pole *table;
    int lanes;
    WM_LIST(struct wm_fdtd_drafted_pole) poles;
    wm_fdtd_block_poles packed; // as one block
} wm_fdtd_pole_draft;

static inline int wm_fdtd_electric_count(const wm_fdtd_grid *grid) {
    return __builtin_popcount(grid->components & WM_FDTD_ELECTRIC_MASK);
}

// Adds those of one component of E.
wm_status wm_fdtd_draft_poles(wm_fdtd_pole_draft *draft, int component, int lane, const int index[3],
                              const wm_fdtd_average *average, const wm_fdtd_response *response);
// Moves the poles that have been added into `packed`.
wm_status wm_fdtd_draft_pack(wm_fdtd_pole_draft *draft);
bool wm_fdtd_draft_matches(const wm_fdtd_pole_draft *draft, const wm_fdtd_block_poles *list, size_t block);
void wm_fdtd_draft_free(wm_fdtd_pole_draft *draft);

wm_status wm_fdtd_block_poles_append(wm_fdtd_block_poles *list, const wm_fdtd_block_poles *more);
// The same without the shares and the damped recurrences, of which so many bytes have come before.
wm_status wm_fdtd_block_poles_list(wm_fdtd_block_poles *list, const wm_fdtd_block_poles *more,
                                   size_t damped_bytes);
void wm_fdtd_block_poles_free(wm_fdtd_block_poles *list);

static inline uint32_t wm_fdtd_first_pole_of(const wm_fdtd_block_poles *list, size_t block) {
    return block > 0 ? list->ends.items[block - 1] : 0;
}
