// Which solids keep the fields out, and whether the surfaces of metals need more than the nodes give them.
#pragma once

#include "engine/fdtd/materials/geometry.h"

// Gives whether a solid is a metal so good and so thick that a surface impedance stands for it, and then
// that. It needs only the solids' shapes. `scratch` has room for all of them.
bool wm_fdtd_find_skin(const wm_fdtd_geometry *geometry, int solid, const wm_optics *optics, int *scratch,
                       wm_fdtd_skin *skin);
// Whether a solid is a conducting bar that could slip between the edges of the grid, and that no later solid
// changes. It is then laid as a wire of this radius.
bool wm_fdtd_is_wire(const wm_fdtd_geometry *geometry, int solid, const wm_optics *optics, wm_rod *rod);
// By more than `tolerance` of a cell.
bool wm_fdtd_conductors_cut_cells(const wm_fdtd_geometry *geometry, double tolerance);
bool wm_fdtd_plasmons_are_curved(const wm_fdtd_geometry *geometry);
// Whether a shape's bounds are thinner than a cell.
bool wm_fdtd_is_thin_along(const wm_fdtd_grid *grid, const wm_shape *shape, int axis);
