#include "engine/fdtd/grid/layout.h"

enum { SHORTEST_PROFILE = 4096, PROFILE_SKEW = 64 };

static int divide_up(int value, int divisor) {
    return (value + divisor - 1) / divisor;
}

// Margins at both ends let a stencil reach past the outermost cells. Gives the length in vectors.
static size_t plan_strides(const int extent[3], int dimensions, wm_fdtd_strides *strides) {
    strides->row = extent[0];
    strides->plane = strides->row * extent[1];
    const size_t margin = (size_t)((dimensions == 3 ? strides->plane : 0) + strides->row + 1);
    strides->origin = (int64_t)wm_round_up(margin, WM_FDTD_LINE_SITES);
    return (size_t)(strides->origin + strides->plane * extent[2]) + margin;
}

// Tiles have this length as a constant, so few lengths should occur. A power of two would crowd a cache.
static int round_profile(int length) {
    int rounded = SHORTEST_PROFILE;
    while (rounded < length && rounded <= INT32_MAX / 4)
        rounded *= 4;
    return WM_MAX(rounded, length) + PROFILE_SKEW;
}

// Gives the number of sites that the arrays span along the axis.
static int plan_axis(const wm_fdtd_grid *grid, const wm_fdtd_decomposition *decomposition, int direction,
                     wm_fdtd_layout *layout) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const int unit = direction == 0 ? layout->lanes : 1;
    const bool periodic = wm_fdtd_is_periodic(grid, direction);
    const bool ghosts[2] = {periodic || layout->own.first[direction] > axis->first,
                            periodic || layout->own.end[direction] < axis->points};
    for (int end = 0; end < 2; end++)
        layout->remote[direction][end] = ghosts[end] && decomposition->counts[direction] > 1;
    const bool deep = layout->depth > 1;
    layout->updated.first[direction] -= ghosts[0] * layout->depth;
    layout->updated.end[direction] += (deep && ghosts[1]) * layout->depth;
    const int offset = layout->offset[direction] =
        layout->own.first[direction] - ghosts[0] * divide_up(layout->depth, unit) * unit;
    const int used = layout->updated.end[direction] - offset,
              sites = layout->sites[direction] = divide_up(used, unit);

    const int low = axis->layers[0] > 0 ? divide_up(WM_MAX(axis->layers[0] - offset, 0), unit) : 0;
    const int high = axis->layers[1] > 0 ? (axis->cells - axis->layers[1] - offset) / unit : sites;
    layout->shape.low_end[direction] = WM_MIN(low, sites);
    layout->shape.high_start[direction] = WM_MIN(WM_MAX(high, layout->shape.low_end[direction]), sites);

    // Past a wall a stencil reads the other end of the next row, which must be 0. Between two PEC walls it
    // is.
    const bool electric_walls = !ghosts[0] && !ghosts[1] && axis->sides[0] != WM_FDTD_PMC && !axis->mirrored;
    const bool padded = !electric_walls && !(ghosts[0] && ghosts[1]);
    return divide_up(used + (ghosts[1] && !deep) + padded, unit);
}

void wm_fdtd_layout_plan(const wm_fdtd_grid *grid, const wm_fdtd_decomposition *decomposition, int partition,
                         int lanes, int depth, wm_fdtd_layout *layout) {
    const wm_fdtd_box own = wm_fdtd_partition_box(decomposition, partition);
    *layout = (wm_fdtd_layout){.lanes = lanes, .depth = depth, .own = own, .updated = own};
    wm_fdtd_shape *shape = &layout->shape;
    int extent[3];
    for (int axis = 0; axis < 3; axis++) {
        extent[axis] = plan_axis(grid, decomposition, axis, layout);
        if (axis == 0 && lanes == 4 && extent[0] >= WM_FDTD_LONG_ROW)
            extent[0] = divide_up(extent[0], WM_FDTD_LINE_SITES) * WM_FDTD_LINE_SITES;
        shape->profile_start[axis] = shape->profile_length + lanes;
        shape->profile_length += lanes * (1 + (axis == 0 ? extent[0] : divide_up(extent[axis], lanes)));
    }
    shape->profile_length = round_profile(shape->profile_length);
    layout->cell_values = plan_strides(extent, grid->dimensions, &shape->cells) * (size_t)lanes;
    layout->strides[0] = 1;
    layout->strides[1] = shape->cells.row * lanes;
    layout->strides[2] = grid->dimensions == 3 ? shape->cells.plane * lanes : 0;
    for (int axis = 0; axis < 3; axis++) {
        int thin[3] = {extent[0], extent[1], extent[2]};
        thin[axis] = shape->low_end[axis] + layout->sites[axis] - shape->high_start[axis];
        if (thin[axis] > 0)
            layout->layer_values[axis] =
                plan_strides(thin, grid->dimensions, &shape->layers[axis]) * (size_t)lanes;
    }
}

size_t wm_fdtd_offset(const wm_fdtd_layout *layout, int layer_axis, const int index[3]) {
    const wm_fdtd_shape *shape = &layout->shape;
    int stored[3] = {index[0] - layout->offset[0], index[1] - layout->offset[1],
                     index[2] - layout->offset[2]};
    if (layer_axis >= 0) {
        const int unit = layer_axis == 0 ? layout->lanes : 1;
        if (stored[layer_axis] >= shape->high_start[layer_axis] * unit)
            stored[layer_axis] -= (shape->high_start[layer_axis] - shape->low_end[layer_axis]) * unit;
    }
    const wm_fdtd_strides *strides = layer_axis >= 0 ? &shape->layers[layer_axis] : &shape->cells;
    return (size_t)((strides->origin + stored[1] * strides->row + stored[2] * strides->plane) *
                        layout->lanes +
                    stored[0]);
}
