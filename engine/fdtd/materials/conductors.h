// Which solids keep the fields out, and whether the surfaces of metals need more than the nodes give them.
#pragma once

#include "engine/fdtd/materials/geometry.h"

typedef enum wm_fdtd_wall_kind {
    WM_FDTD_NO_WALL,
    WM_FDTD_OPAQUE_WALL, // so good and so thick that a surface impedance stands for it
    WM_FDTD_LEAKY_WALL,  // it has that on both sides, and a wm_fdtd_leak between them
    WM_FDTD_LEAKY_FILM,  // so thin that it has the leak alone
} wm_fdtd_wall_kind;

// Gives whether a solid is laid as a perfect conductor, and then its skin. It needs only the solids' shapes.
// `scratch` has room for all of them.
wm_fdtd_wall_kind wm_fdtd_find_wall(const wm_fdtd_geometry *geometry, int solid, const wm_optics *optics,
                                    int *scratch, wm_fdtd_skin *skin);
void wm_fdtd_leak_plan(const wm_fdtd_grid *grid, const wm_fdtd_skin *skin, wm_fdtd_leak *leak);
// About how much of a cell a solid fills at most, which is less than all for a thin layer.
double wm_fdtd_densest_fill(const wm_fdtd_geometry *geometry, int solid, int *scratch);
// Whether a solid is a conducting bar that could slip between the edges of the grid, and that no later solid
// changes. It is then laid as a wire of this radius.
bool wm_fdtd_is_wire(const wm_fdtd_geometry *geometry, int solid, const wm_optics *optics, wm_rod *rod);
// By more than `tolerance` of a cell.
bool wm_fdtd_conductors_cut_cells(const wm_fdtd_geometry *geometry, double tolerance);
bool wm_fdtd_plasmons_are_curved(const wm_fdtd_geometry *geometry);
// Whether a shape's bounds are thinner than a cell.
bool wm_fdtd_is_thin_along(const wm_fdtd_grid *grid, const wm_shape *shape, int axis);
