// The cells that a partition knows: those it owns and its halo. Kernels take it by value as `cell_window`.
#pragma once

#include "engine/parallel/bisection.h"
#include "engine/sph/lattice/lattice.h"

typedef struct wm_sph_window {
    uint64_t side[3][2]; // the faces of the domain
    uint64_t stop[3][2]; // walls keep coordinates between these
    uint64_t exit[3][2]; // a particle beyond these has left through an open side or an outlet
    wm_cell_box owned;
    int32_t cells[3], periodic[3];
    // Local cell = global - origin, less `gap` from `gap_start` on. A window that wraps around a period
    // has a gap in the middle, so that local order is global order.
    int32_t origin[3], gap_start[3], gap[3], size[3];
} wm_sph_window;

wm_sph_window wm_sph_window_around(const wm_sph_lattice *lattice, wm_cell_box owned);
wm_sph_window wm_sph_whole_window(const wm_sph_lattice *lattice);
// Whether a cell of one box lies within `margin` cells of a cell of the other.
bool wm_sph_boxes_meet(const wm_sph_lattice *lattice, const wm_cell_box *a, const wm_cell_box *b, int margin);

static inline size_t wm_sph_window_cells(const wm_sph_window *window) {
    return (size_t)window->size[0] * (size_t)window->size[1] * (size_t)window->size[2];
}
