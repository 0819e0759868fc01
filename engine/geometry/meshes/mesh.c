#include "engine/geometry/meshes/mesh.h"

#include "engine/geometry/meshes/parts.h"
#include "engine/geometry/meshes/winding.h"
#include "engine/geometry/space/vector.h"
#include "engine/util/scoped.h"

enum { CLOSURE_SAMPLES = 200 };

static wm_bounds triangle_bounds(const void *mesh, size_t item) {
    return wm_triangle_bounds(wm_mesh_triangle(mesh, item));
}

wm_status wm_mesh_index(wm_arena *arena, wm_mesh *mesh) {
    return wm_box_tree_build(arena, mesh->triangle_count, triangle_bounds, mesh, &mesh->tree);
}

static double area_of(const wm_mesh *mesh, size_t index, double area[3]) {
    wm_triangle_area(wm_mesh_triangle(mesh, index), area);
    return sqrt(wm_dot(area, area));
}

// The sum of the winding numbers just behind and just before a triangle: 1 on a solid, -1 if that is inside
// out, and 0 on a flat sheet.
static double winding_around(const wm_mesh *mesh, size_t index) {
    double centre[3], normal[3], point[3], sum = 0;
    const double area = area_of(mesh, index, normal);
    wm_triangle_centre(wm_mesh_triangle(mesh, index), centre);
    for (int side = -1; area > 0 && side <= 1; side += 2) {
        for (int axis = 0; axis < 3; axis++)
            point[axis] = centre[axis] + side * 1e-5 * normal[axis] / sqrt(area);
        sum += wm_winding_fraction(mesh, point, NULL);
    }
    return sum;
}

static double find_closure(const wm_mesh *mesh) {
    double passed = 0, sum = 0, normal[3];
    int samples = 0;
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        passed += area_of(mesh, index, normal);
        for (; samples < CLOSURE_SAMPLES && (samples + 0.5) * mesh->area < passed * CLOSURE_SAMPLES;
             samples++)
            sum += fmin(fabs(winding_around(mesh, index)), 1);
    }
    return 0.5 + 0.5 * sum / CLOSURE_SAMPLES;
}

static double area_of_all(const wm_mesh *mesh) {
    double sum = 0, normal[3];
    for (size_t index = 0; index < mesh->triangle_count; index++)
        sum += area_of(mesh, index, normal);
    return sum;
}

double wm_mesh_cones(const wm_mesh *mesh, const double apex[3]) {
    double offset[3], area[3], volume = 0;
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        wm_triangle_area(wm_mesh_triangle(mesh, index), area);
        wm_subtract(mesh->vertices[mesh->triangles[index][0]], apex, offset);
        volume += wm_dot(offset, area) / 3;
    }
    return volume;
}

// An apex in the middle of the open edges also gives a flat hole its lid.
static double find_volume(const wm_mesh *mesh) {
    double apex[3], half[3];
    wm_bounds rim = mesh->open_edge_count > 0 ? WM_NO_BOUNDS : mesh->bounds;
    for (size_t edge = 0; edge < mesh->open_edge_count; edge++)
        wm_bounds_include(&rim, mesh->vertices[mesh->open_edges[edge][0]]);
    wm_bounds_halve(&rim, apex, half);
    return fabs(wm_mesh_cones(mesh->skin ? mesh->skin : mesh, apex));
}

wm_status wm_mesh_make(wm_arena *arena, const wm_facets *facets, wm_mesh_use use, const wm_mesh **made) {
    wm_mesh *mesh = NULL;
    WM_TAKE(arena, mesh, 1);
    mesh->is_surface = use == WM_MESH_SURFACE;
    *made = mesh;
    WM_SCOPED(wm_parts_free) wm_parts parts = {0};
    WM_TRY(wm_mesh_join(arena, &parts.arena, facets, mesh, &parts.shells));
    WM_TRY(wm_mesh_index(arena, mesh));
    mesh->area = area_of_all(mesh);
    if (mesh->is_surface)
        return WM_OK;
    WM_TRY(wm_parts_find(mesh, &parts));
    WM_TRY(use == WM_MESH_SOLID ? wm_parts_orient(&parts) : WM_OK);
    WM_TRY(wm_winding_prepare(arena, mesh));
    mesh->closure = mesh->open_edge_count > 0 ? find_closure(mesh) : 1;
    WM_TRY(use == WM_MESH_SOLID ? wm_parts_find_skin(arena, &parts) : WM_OK);
    mesh->area = mesh->skin ? area_of_all(mesh->skin) : mesh->area;
    mesh->volume = find_volume(mesh);
    // Parts that face opposite ways cancel in that sum.
    if (use == WM_MESH_AS_FILED && parts.count > 1)
        mesh->volume = fmax(mesh->volume, fabs(parts.items->mesh.volume));
    return WM_OK;
}
