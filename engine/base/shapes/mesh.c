#include "engine/base/shapes/mesh.h"

#include "engine/base/shapes/mesh_joining.h"
#include "engine/base/shapes/vector.h"
#include "engine/base/shapes/winding.h"

enum { CLOSURE_SAMPLES = 200 };

static wm_bounds triangle_bounds(const void *mesh, size_t item) {
    const wm_triangle triangle = wm_mesh_triangle(mesh, item);
    wm_bounds bounds = wm_bounds_of(triangle.corners[0], triangle.corners[0]);
    wm_bounds_include(&bounds, triangle.corners[1]);
    wm_bounds_include(&bounds, triangle.corners[2]);
    return bounds;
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
        sum += mesh->patches ? wm_winding_fraction(mesh, point) : wm_winding_number(mesh, point);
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

// Adds up cones from one apex. Placed in the middle of the open edges, it also gives a flat hole its lid.
static wm_status find_volume(wm_arena *scratch, const uint32_t *parts, wm_mesh *mesh) {
    double apex[3], offset[3], *volumes = NULL;
    wm_bounds rim = mesh->open_edge_count > 0 ? WM_NO_BOUNDS : mesh->bounds;
    for (size_t edge = 0; edge < mesh->open_edge_count; edge++)
        wm_bounds_include(&rim, mesh->vertices[mesh->open_edges[edge][0]]);
    wm_bounds_halve(&rim, apex, offset);
    WM_TAKE(scratch, volumes, mesh->triangle_count);
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        double area[3];
        area_of(mesh, index, area);
        wm_subtract(mesh->vertices[mesh->triangles[index][0]], apex, offset);
        volumes[mesh->patches ? 0 : parts[index]] += wm_dot(offset, area) / 3;
    }
    for (size_t index = 0; index < mesh->triangle_count; index++)
        if (volumes[index] != 0)
            mesh->volume +=
                !mesh->patches && winding_around(mesh, index) < 0 ? -volumes[index] : volumes[index];
    mesh->volume = fabs(mesh->volume);
    return WM_OK;
}

static wm_status build(wm_arena *arena, wm_arena *scratch, const wm_facets *facets, wm_mesh *mesh) {
    const uint32_t *parts = NULL;
    WM_TRY(wm_mesh_join(arena, scratch, facets, mesh, &parts));
    WM_TRY(wm_box_tree_build(arena, mesh->triangle_count, triangle_bounds, mesh, &mesh->tree));
    double normal[3];
    for (size_t index = 0; index < mesh->triangle_count; index++)
        mesh->area += area_of(mesh, index, normal);
    if (mesh->is_surface)
        return WM_OK;
    WM_TRY(wm_winding_prepare(arena, mesh));
    mesh->closure = mesh->open_edge_count > 0 ? find_closure(mesh) : 1;
    return find_volume(scratch, parts, mesh);
}

wm_status wm_mesh_make(wm_arena *arena, const wm_facets *facets, bool is_surface, const wm_mesh **mesh) {
    wm_mesh *made = NULL;
    WM_TAKE(arena, made, 1);
    made->is_surface = is_surface;
    *mesh = made;
    wm_arena scratch = {0};
    const wm_status status = build(arena, &scratch, facets, made);
    wm_arena_free(&scratch);
    return status;
}

bool wm_mesh_contains(const wm_mesh *mesh, const double point[3]) {
    return !mesh->is_surface && wm_winding_number(mesh, point) != 0;
}

wm_cover wm_mesh_cover(const wm_mesh *mesh, const wm_bounds *box) {
    if (wm_winding_varies(mesh, box))
        return WM_COVER_CUT;
    double centre[3], half[3];
    wm_bounds_halve(box, centre, half);
    return wm_mesh_contains(mesh, centre) ? WM_COVER_ALL : WM_COVER_NONE;
}

static wm_gap triangle_gap(const void *mesh, size_t item, const double point[3], double most) {
    return wm_triangle_gap(wm_mesh_triangle(mesh, item), point, most);
}

double wm_mesh_distance(const wm_mesh *mesh, const double point[3], double limit) {
    const double distance = wm_box_tree_distance(&mesh->tree, point, limit, triangle_gap, mesh);
    return mesh->is_surface ? distance : wm_mesh_contains(mesh, point) ? -fabs(distance) : fabs(distance);
}
