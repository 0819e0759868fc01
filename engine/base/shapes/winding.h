// How often a mesh winds around a point: the solid angle of its triangles over 4 pi. Across a hole this
// passes smoothly from 1 to 0, so rounding it closes the hole. Away from holes a ray counts it exactly.
#pragma once

#include "engine/base/shapes/mesh.h"

// Fills the mesh's `patches` and `grid`, once it has its tree.
wm_status wm_winding_prepare(wm_arena *arena, wm_mesh *mesh);
// Rounded, and 0 outside the mesh's bounds.
int wm_winding_number(const wm_mesh *mesh, const double point[3]);
// Not rounded. Only for a mesh with open edges.
double wm_winding_fraction(const wm_mesh *mesh, const double point[3]);
// Whether the number may change within the box.
bool wm_winding_varies(const wm_mesh *mesh, const wm_bounds *box);
