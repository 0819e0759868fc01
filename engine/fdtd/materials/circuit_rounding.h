// Tells the user how far sheets, wires, elements and ports have moved to lie on the grid's nodes.
#pragma once

#include "engine/fdtd/grid/grid.h"
#include "engine/util/text.h"

void wm_fdtd_describe_circuit(const wm_fdtd_grid *grid, const wm_fdtd_circuit *circuit, wm_text *text);
// A body's face keeps its true position, so a sheet that lay on it and has moved is now in it or above it.
void wm_fdtd_warn_of_lifted_sheets(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene);
