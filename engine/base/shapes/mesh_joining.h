// From loose facets to triangles that share their vertices and agree on which side is the front.
#pragma once

#include "engine/base/shapes/mesh.h"

// Fills the mesh's vertices, triangles, open edges and bounds. `parts` gets, for each triangle, the first
// one of its connected part, in memory from `scratch`.
wm_status wm_mesh_join(wm_arena *arena, wm_arena *scratch, const wm_facets *facets, wm_mesh *mesh,
                       const uint32_t **parts);
