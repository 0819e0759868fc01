// Where the cells of the grid lie in the liquid's domain, and how much room the bodies leave in them.
#pragma once

#include "engine/coupling/lattice.h"
#include "engine/fdtd/materials/sampler.h"

// The indices of `box` whose cells reach into the liquid's domain, and the nodes that they touch. Both may be
// empty.
void wm_cells_find(const wm_lattice *lattice, const wm_fdtd_grid *grid, const wm_fdtd_box *box,
                   wm_fdtd_box *cells, wm_fdtd_box *nodes);
// Writes `samples` of kernels/coupling/medium.cl for one axis of `box`: eight numbers for each index. Those
// beyond `cells` hold no liquid.
void wm_cells_sample(const wm_lattice *lattice, const wm_fdtd_grid *grid, int direction,
                     const wm_fdtd_box *box, const wm_fdtd_box *cells, double *samples);
// Writes `ground` of the same file for one component: two numbers for each index of `row`, which lies along
// x.
void wm_cells_ground(wm_fdtd_sampler *sampler, int component, const wm_fdtd_box *row, double *ground);
