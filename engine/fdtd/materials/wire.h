// Thin wires: a path of shorted edges, with the materials beside it changed to give the wire its radius.
#pragma once

#include "engine/fdtd/materials/subcell.h"

wm_status wm_fdtd_wire_lay(const wm_fdtd_grid *grid, const wm_fdtd_wire *wire, wm_fdtd_changes *changes);
