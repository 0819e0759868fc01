// Heights at the nodes of a rectangular grid, and bilinear between them.
#pragma once

#include "engine/util/arena.h"

typedef struct wm_height_grid {
    size_t counts[2];
    double *lines[2];   // the nodes' x and y, ascending
    double edges[2][2]; // on each axis; the outer nodes' heights hold out to these
    double *heights;    // x counts fastest
} wm_height_grid;

// The last line that is not beyond the place, or else the first.
size_t wm_height_grid_line(const wm_height_grid *grid, int axis, double place);
double wm_height_at(const wm_height_grid *grid, double x, double y);
// Gives each height that is NaN that of the nearest node which has one, by steps along the axes.
wm_status wm_height_grid_fill(wm_height_grid *grid);
// The grid of one row that the upright plane between two places cuts from it. Its x is `start` at the first.
wm_status wm_height_grid_section(wm_arena *arena, const wm_height_grid *grid, const double from[2],
                                 const double to[2], double start, wm_height_grid *section);
