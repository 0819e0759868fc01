#include "engine/fdtd/circuits/gap.h"

#include <math.h>

// In cells. Rounding errors must not part two positions that lie midway between the same nodes.
static const double tolerance = 1e-6;

int wm_fdtd_nearest_node(const wm_fdtd_grid *grid, int direction, double position, bool through_layers) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    if (direction >= grid->dimensions)
        return 0;
    if (through_layers && position <= axis->min + tolerance * axis->spacing)
        return 0;
    if (through_layers && position >= axis->max - tolerance * axis->spacing)
        return axis->cells;
    const double coordinate = wm_fdtd_coordinate(grid, direction, fmin(fmax(position, axis->min), axis->max));
    return (int)floor(coordinate + 0.5 + tolerance);
}

double wm_fdtd_node_width(const wm_fdtd_grid *grid, int direction, int node) {
    const bool on_wall = direction < grid->dimensions && !wm_fdtd_is_periodic(grid, direction) &&
                         (node == 0 || node == grid->axes[direction].cells);
    return wm_fdtd_width(grid, direction, node) * (on_wall ? 0.5 : 1);
}

bool wm_fdtd_is_stored(const wm_fdtd_grid *grid, int component, int index[3]) {
    bool stored = wm_fdtd_holds(grid->components, component);
    for (int direction = 0; direction < 3; direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        index[direction] = wm_fdtd_wrap(grid, direction, index[direction]);
        stored &=
            index[direction] >= 0 &&
            index[direction] < (wm_fdtd_stagger(grid, component, direction) > 0 ? axis->cells : axis->points);
    }
    return stored;
}

bool wm_fdtd_is_on_pec_side(const wm_fdtd_grid *grid, int component, const int index[3]) {
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        if (direction != component && (index[direction] == 0 || index[direction] == axis->cells) &&
            axis->sides[index[direction] > 0] == WM_FDTD_PEC)
            return true;
    }
    return false;
}

wm_fdtd_bridge wm_fdtd_bridge_of(const wm_fdtd_grid *grid, const wm_fdtd_gap *gap) {
    const int along = gap->axis;
    wm_fdtd_bridge bridge = {.axis = along, .direction = gap->direction};
    for (int axis = 0; axis < 3; axis++) {
        bridge.low[axis] = wm_fdtd_nearest_node(grid, axis, gap->region.min[axis], false);
        bridge.high[axis] = wm_fdtd_nearest_node(grid, axis, gap->region.max[axis], false);
    }
    if (bridge.low[along] == bridge.high[along]) {
        const double middle = (gap->region.min[along] + gap->region.max[along]) / 2;
        const int cell = (int)floor(wm_fdtd_coordinate(grid, along, middle) + tolerance);
        bridge.low[along] = WM_MIN(cell, grid->axes[along].cells - grid->axes[along].layers[1] - 1);
        bridge.high[along] = bridge.low[along] + 1;
    }
    for (int axis = 0; axis < 3; axis++) {
        bridge.edges.first[axis] = bridge.low[axis];
        bridge.edges.end[axis] = bridge.high[axis] + (axis != along);
    }
    bridge.length = wm_fdtd_length(grid, along, bridge.low[along], bridge.high[along]);
    return bridge;
}

double wm_fdtd_bridge_share(const wm_fdtd_grid *grid, const wm_fdtd_bridge *bridge, const int index[3]) {
    double share = 1;
    for (int axis = 0; axis < 3; axis++) {
        const int low = bridge->low[axis], high = bridge->high[axis];
        if (axis != bridge->axis && high > low)
            share *= wm_fdtd_length(grid, axis, fmax(index[axis] - 0.5, low), fmin(index[axis] + 0.5, high)) /
                     wm_fdtd_length(grid, axis, low, high);
    }
    return share;
}

double wm_fdtd_bridge_density(const wm_fdtd_grid *grid, const wm_fdtd_bridge *bridge, const int index[3]) {
    double density = wm_fdtd_bridge_share(grid, bridge, index);
    for (int axis = 0; axis < 3; axis++)
        density /= axis == bridge->axis ? 1 : wm_fdtd_node_width(grid, axis, index[axis]);
    return density;
}
