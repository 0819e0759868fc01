#include "engine/sph/particles/window.h"

// How near, in spacings, a particle's centre may come to a wall of the domain.
static const double wall_clearance = 0.05;

static void set_bounds(const wm_sph_lattice *lattice, int axis, wm_sph_window *window) {
    const uint64_t unbounded[] = {0, UINT64_MAX >> (64 - lattice->coordinate_bits)};
    for (int end = 0; end < 2; end++) {
        window->stop[axis][end] = window->exit[axis][end] = unbounded[end];
        const double side = end * (double)lattice->sites[axis] * lattice->step[axis];
        const double inwards = (1 - 2 * end) * lattice->spacing;
        const wm_sph_side_kind kind = lattice->sides[axis][end];
        window->side[axis][end] = wm_sph_coordinate(lattice, axis, side);
        if (kind == WM_SIDE_WALL || kind == WM_SIDE_NO_SLIP)
            window->stop[axis][end] = wm_sph_coordinate(lattice, axis, side + wall_clearance * inwards);
        else if (kind == WM_SIDE_INLET)
            window->stop[axis][end] = window->side[axis][end];
        else if (kind == WM_SIDE_OPEN)
            window->exit[axis][end] = window->side[axis][end];
        else if (kind == WM_SIDE_OUTLET)
            window->exit[axis][end] =
                wm_sph_coordinate(lattice, axis, side - (lattice->layers[axis][end] - 0.5) * inwards);
    }
}

static void set_extent(int axis, wm_sph_window *window) {
    const int32_t cells = window->cells[axis];
    const int32_t low = window->owned.low[axis] - WM_SPH_CUTOFF_CELLS,
                  high = window->owned.high[axis] + WM_SPH_CUTOFF_CELLS;
    window->gap_start[axis] = cells;
    if (!window->periodic[axis] || (low >= 0 && high <= cells) || high - low >= cells) {
        const bool whole = window->periodic[axis] && high - low >= cells;
        window->origin[axis] = whole ? 0 : WM_MAX(low, 0);
        window->size[axis] = (whole ? cells : WM_MIN(high, cells)) - window->origin[axis];
    } else {
        window->size[axis] = high - low;
        window->gap_start[axis] = high > cells ? high - cells : high;
        window->gap[axis] = cells - window->size[axis];
    }
}

wm_sph_window wm_sph_window_around(const wm_sph_lattice *lattice, wm_cell_box owned) {
    wm_sph_window window = {.owned = owned};
    for (int axis = 0; axis < 3; axis++) {
        window.cells[axis] = lattice->cells[axis];
        window.periodic[axis] = lattice->periodic[axis];
        set_extent(axis, &window);
        if (axis < lattice->dimensions)
            set_bounds(lattice, axis, &window);
    }
    return window;
}

wm_sph_window wm_sph_whole_window(const wm_sph_lattice *lattice) {
    const int32_t *cells = lattice->cells;
    return wm_sph_window_around(lattice, (wm_cell_box){.high = {cells[0], cells[1], cells[2]}});
}

bool wm_sph_boxes_meet(const wm_sph_lattice *lattice, const wm_cell_box *a, const wm_cell_box *b,
                       int margin) {
    for (int axis = 0; axis < 3; axis++) {
        if (a->low[axis] == a->high[axis] || b->low[axis] == b->high[axis])
            return false;
        const int turns = lattice->periodic[axis] ? 1 : 0;
        bool meet = false;
        for (int turn = -turns; turn <= turns; turn++) {
            const int32_t shift = turn * lattice->cells[axis];
            meet = meet || (a->low[axis] - margin < b->high[axis] + shift &&
                            b->low[axis] + shift < a->high[axis] + margin);
        }
        if (!meet)
            return false;
    }
    return true;
}
