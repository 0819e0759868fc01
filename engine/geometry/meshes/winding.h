// How often a mesh winds around a point: the solid angle of its triangles over 4 pi. Across a hole this
// passes smoothly from 1 to 0, so rounding it closes the hole. Away from holes a ray counts it exactly.
#pragma once

#include "engine/geometry/meshes/mesh.h"

// The tests of triangles that a call takes are subtracted from its `work`, unless that is NULL.

// Fills the mesh's `patches`, once it has its tree.
wm_status wm_winding_prepare_patches(wm_arena *arena, wm_mesh *mesh);
// Not rounded, so only a whole number if the mesh has no open edges.
double wm_winding_fraction(const wm_mesh *mesh, const double point[3], int64_t *work);
// Whether a triangle meets the box.
bool wm_winding_meets_surface(const wm_mesh *mesh, const wm_bounds *box, int64_t *work);
// What a ray from the point towards +x, up to x = `end`, adds to the number there.
int wm_winding_crossings(const wm_mesh *mesh, const double point[3], double end, int64_t *work);

// ---- winding_grid.c

// Fills the mesh's `patches` and `grid`.
wm_status wm_winding_prepare(wm_arena *arena, wm_mesh *mesh);
// Rounded, and 0 outside the mesh's bounds.
int wm_winding_number(const wm_mesh *mesh, const double point[3], int64_t *work);
// Whether the number may change to or from 0 within the box.
bool wm_winding_varies(const wm_mesh *mesh, const wm_bounds *box);
