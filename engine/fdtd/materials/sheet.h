// Which edges of the grid a sheet holds.
#pragma once

#include "engine/fdtd/materials/subcell.h"

// Leaves the load to the caller. Warns of a sheet that holds no edge.
void wm_fdtd_sheet_lay(const wm_fdtd_grid *grid, const wm_fdtd_sheet *sheet, wm_fdtd_laid_sheet *laid);
// An edge's length over its area, in squares of the sheet that lie on its low or its high side; 0 for none.
double wm_fdtd_sheet_share(const wm_fdtd_grid *grid, const wm_fdtd_laid_sheet *laid, int component,
                           const int index[3], int side);
