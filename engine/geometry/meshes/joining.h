// From loose facets to triangles that share their vertices and agree on which side is the front.
#pragma once

#include "engine/geometry/meshes/mesh.h"

// An edge at which a shell ends.
typedef struct wm_rim_edge {
    uint32_t from, to, shell;
} wm_rim_edge;

// A shell is a connected surface. Those that meet along an edge, as parts that touch do, are told apart.
typedef struct wm_shells {
    uint32_t *of_triangle;
    size_t count;
    WM_LIST(wm_rim_edge) rims;
    bool is_guessed; // the order of the file did not tell which faces on an edge belong together
} wm_shells;

// Fills the mesh's vertices, triangles, open edges and bounds. The shells are in memory from `scratch`, but
// for their `rims`, which are to be freed after a failure too.
wm_status wm_mesh_join(wm_arena *arena, wm_arena *scratch, const wm_facets *facets, wm_mesh *mesh,
                       wm_shells *shells);
