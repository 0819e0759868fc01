// Mirror planes. The grid keeps the indices of the whole case, and partitions hold only the half above each
// plane. A plane lies on a node, or midway between two if the cells are odd in number.
#pragma once

#include "engine/fdtd/grid/grid.h"

// The same indices of one component, or the means of each and the one before it along `averaged_axis`.
typedef struct wm_fdtd_samples {
    int component;
    int averaged_axis; // -1 for none
} wm_fdtd_samples;

// 1 for a component that is even about the plane across this axis, and -1 for an odd one.
static inline double wm_fdtd_parity(const wm_fdtd_grid *grid, int component, int axis) {
    return (wm_fdtd_stagger(grid, component, axis) > 0) == (grid->axes[axis].mirror == WM_FDTD_PEC) ? 1 : -1;
}

// The copies of the kept part that make up the whole grid, itself included: 1, 2, 4 or 8.
int wm_fdtd_image_count(const wm_fdtd_grid *grid);
// Moves an index into the kept half of one axis. Gives the factor from the kept value to the wanted one.
double wm_fdtd_reflect(const wm_fdtd_grid *grid, wm_fdtd_samples samples, int direction, int *index);
// The indices of an image that reflect into a box of kept ones. Image 0 is the kept part itself.
wm_fdtd_box wm_fdtd_image_of(const wm_fdtd_grid *grid, wm_fdtd_samples samples, const wm_fdtd_box *kept,
                             int image);
// The smallest box of kept indices into which all of a box reflects.
wm_fdtd_box wm_fdtd_kept_box(const wm_fdtd_grid *grid, wm_fdtd_samples samples, const wm_fdtd_box *box);
// False for the values that must stay 0: those below a plane, and the odd ones in it.
bool wm_fdtd_evolves(const wm_fdtd_grid *grid, int component, const int index[3]);
