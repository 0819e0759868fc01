// A surface of triangles, and the solid that it encloses: the points around which it winds, once all of its
// parts face the same way.
#pragma once

#include "engine/geometry/meshes/triangle.h"
#include "engine/geometry/outlines/outline.h"

enum { WM_MOST_TRIANGLES = 1 << 26 };

typedef struct wm_facet {
    double corners[3][3];
} wm_facet;

typedef WM_LIST(wm_facet) wm_facets;

// A coarse grid over the mesh. A cell holds its winding number, unless the surface or a hole passes through.
typedef struct wm_winding_grid {
    int size[3];
    double step[3];
    int32_t *cells;
} wm_winding_grid;

typedef struct wm_mesh {
    double (*vertices)[3];
    uint32_t (*triangles)[3];
    uint32_t (*open_edges)[2]; // in the direction of the triangle that has no partner there
    size_t vertex_count, triangle_count, open_edge_count;
    size_t turned_count; // of triangles that faced the other way than their neighbours
    bool is_surface;     // it has no inside, only a back
    size_t part_count, mirrored_count,
        cavity_count;      // the second counts those that were turned the right way out
    size_t doubtful_count; // of those, the ones that would be cavities but for crossing one
    // The faces that no other part hides, as a surface; NULL if that is all of them, or if they were not
    // found.
    const struct wm_mesh *skin;
    bool is_too_intricate; // for its skin to be found
    wm_bounds bounds;
    double area, volume;
    double closure; // the mean winding number just behind the surface: 1 if closed, 0.5 for a flat sheet
    wm_box_tree tree;
    const struct wm_patch *patches; // for each node of the tree, if there are open edges
    wm_winding_grid grid;
} wm_mesh;

static inline wm_triangle wm_mesh_triangle(const wm_mesh *mesh, size_t index) {
    const uint32_t *corners = mesh->triangles[index];
    return (wm_triangle){
        {mesh->vertices[corners[0]], mesh->vertices[corners[1]], mesh->vertices[corners[2]]}};
}

static inline void wm_mesh_turn(wm_mesh *mesh, size_t index) {
    const uint32_t first = mesh->triangles[index][0];
    mesh->triangles[index][0] = mesh->triangles[index][1];
    mesh->triangles[index][1] = first;
}

// The signed volume of the cones from an apex to its triangles.
double wm_mesh_cones(const wm_mesh *mesh, const double apex[3]);
// Fills its `tree`.
wm_status wm_mesh_index(wm_arena *arena, wm_mesh *mesh);

typedef enum wm_mesh_use {
    WM_MESH_SURFACE,
    WM_MESH_SOLID,
    WM_MESH_AS_FILED // a solid whose parts are neither turned nor trimmed, as in a stored case of version 1
} wm_mesh_use;

// Joins the facets, whose corners must be finite, and turns those that face the wrong way.
wm_status wm_mesh_make(wm_arena *arena, const wm_facets *facets, wm_mesh_use use, const wm_mesh **made);

// The curves in which the plane z = `height` cuts it, or NULL if there are none. Those of a solid are closed
// across its holes.
wm_status wm_mesh_section(wm_arena *arena, const wm_mesh *mesh, double height, const wm_outline **outline);
