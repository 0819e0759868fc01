// Where circuits lie on the grid: all of their ends move to the nearest nodes.
#pragma once

#include "engine/fdtd/grid/grid.h"

// The edges between two terminals. Side by side they share the current, and end to end the voltage.
typedef struct wm_fdtd_bridge {
    int axis, direction;
    int low[3], high[3]; // nodes
    wm_fdtd_box edges;   // on a periodic axis an index may be one beyond the end
    double length;
} wm_fdtd_bridge;

// An infinite position gives the domain's face. With `through_layers` a face gives the end of the grid.
int wm_fdtd_nearest_node(const wm_fdtd_grid *grid, int direction, double position, bool through_layers);
// The width of the cell around a node, of which a wall leaves half.
double wm_fdtd_node_width(const wm_fdtd_grid *grid, int direction, int node);
// Wraps the index on periodic axes. Gives whether the grid stores that component.
bool wm_fdtd_is_stored(const wm_fdtd_grid *grid, int component, int index[3]);
// Whether a component of E lies on a side that is a perfect conductor.
bool wm_fdtd_is_on_pec_side(const wm_fdtd_grid *grid, int component, const int index[3]);

wm_fdtd_bridge wm_fdtd_bridge_of(const wm_fdtd_grid *grid, const wm_fdtd_gap *gap);
// The share of the current that takes an edge, and that over the area around the edge.
double wm_fdtd_bridge_share(const wm_fdtd_grid *grid, const wm_fdtd_bridge *bridge, const int index[3]);
double wm_fdtd_bridge_density(const wm_fdtd_grid *grid, const wm_fdtd_bridge *bridge, const int index[3]);
