// Where one partition keeps its cells. Beside a cut or a periodic side it has ghosts.
//
// If they are one cell deep, E is copied into them once a step. H is updated in the low ghosts as in the
// partition's own cells, so it is never sent. A deeper halo is updated as a whole. Each step spoils one more
// of its cells from outside, so all of its state is copied after as many steps as it is deep.
#pragma once

#include "engine/fdtd/grid/decomposition.h"

// In sites. On a GPU the arrays begin at a cache line, and so does each row that is long.
enum { WM_FDTD_LINE_SITES = 8, WM_FDTD_LONG_ROW = 64 };

// These two match the structs in kernels/fdtd/update/cell.cl, and count vectors.
typedef struct wm_fdtd_strides {
    int64_t origin, row, plane;
} wm_fdtd_strides;

typedef struct wm_fdtd_shape {
    wm_fdtd_strides cells, layers[3];
    int low_end[3], high_start[3];
    int profile_start[3], profile_length; // these count values
    int64_t zero;
} wm_fdtd_shape;

typedef struct wm_fdtd_layout {
    int lanes;
    int depth; // of the ghosts
    wm_fdtd_box own;
    wm_fdtd_box updated; // the own cells and the ghosts that are; an index may lie beyond a periodic side
    bool remote[3][2];   // whether the ghosts on this side come from another partition
    int offset[3];       // the grid's index of stored index 0
    int sites[3];        // how many are updated; a site is a vector of cells along x
    wm_fdtd_shape shape;
    int64_t strides[4];     // in values, along each axis that the grid has; a long4 in the kernels
    size_t cell_values;     // the length of a field's array
    size_t layer_values[3]; // the length of an array for the layers across each axis; 0 if there are none
} wm_fdtd_layout;

void wm_fdtd_layout_plan(const wm_fdtd_grid *grid, const wm_fdtd_decomposition *decomposition, int partition,
                         int lanes, int depth, wm_fdtd_layout *layout);
// The offset of an index of the grid in a field's array, or with `layer_axis` from 0 in that of a layer.
size_t wm_fdtd_offset(const wm_fdtd_layout *layout, int layer_axis, const int index[3]);

static inline wm_fdtd_box wm_fdtd_all_sites(const wm_fdtd_layout *layout) {
    return (wm_fdtd_box){.end = {layout->sites[0], layout->sites[1], layout->sites[2]}};
}

// Those whose E the partition works out itself.
static inline const wm_fdtd_box *wm_fdtd_electric_cells(const wm_fdtd_layout *layout) {
    return layout->depth > 1 ? &layout->updated : &layout->own;
}

// How the sparse kernels name a value.
static inline uint64_t wm_fdtd_address(const wm_fdtd_layout *layout, int component, const int index[3]) {
    return (uint64_t)wm_fdtd_offset(layout, -1, index) << 5 | (unsigned)component;
}

// The row of the arrays that an address lies in, counted through all planes.
static inline size_t wm_fdtd_row_of(const wm_fdtd_layout *layout, uint64_t address) {
    const wm_fdtd_strides *cells = &layout->shape.cells;
    return (size_t)(((int64_t)(address >> 5) / layout->lanes - cells->origin) / cells->row);
}

// Where a row of values along each axis, laid out as the kernels' profiles are, keeps an index of the grid.
static inline size_t wm_fdtd_profile_offset(const wm_fdtd_layout *layout, int axis, int index) {
    return (size_t)(layout->shape.profile_start[axis] + index - layout->offset[axis]);
}

// For qsort, on items that begin with two uint64_t: an address, and what breaks a tie.
static inline int wm_fdtd_by_address(const void *first, const void *second) {
    const uint64_t *a = first, *b = second;
    return a[0] != b[0] ? (a[0] > b[0]) - (a[0] < b[0]) : (a[1] > b[1]) - (a[1] < b[1]);
}
