// A triangle mesh as a shape.
#include "engine/geometry/meshes/winding.h"
#include "engine/geometry/shape_type.h"

// Rounding may leave a crack between parts that touch. So a point on a hidden face is judged from beside it.
static bool is_in_mesh(const wm_shape *shape, const double point[3]) {
    const wm_mesh *mesh = shape->mesh;
    if (mesh->is_surface)
        return false;
    if (mesh->skin) {
        const double seam = wm_bounds_seam(&mesh->bounds);
        const wm_bounds near = wm_bounds_grown(wm_bounds_of(point, point), seam / 4),
                        around = wm_bounds_grown(near, 2 * seam);
        if (wm_winding_meets_surface(mesh, &near, NULL) &&
            !wm_winding_meets_surface(mesh->skin, &around, NULL))
            return wm_winding_number(mesh, wm_point_beside(point, seam).at, NULL) != 0;
    }
    return wm_winding_number(mesh, point, NULL) != 0;
}

static wm_cover mesh_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_bounds sharp = wm_sharp_box(box, margin);
    if (wm_winding_varies(shape->mesh, &sharp))
        return WM_COVER_CUT;
    double centre[3], half[3];
    wm_bounds_halve(&sharp, centre, half);
    return is_in_mesh(shape, centre) ? WM_COVER_ALL : WM_COVER_NONE;
}

static wm_gap triangle_gap(const void *mesh, size_t item, const double point[3], double most) {
    return wm_triangle_gap(wm_mesh_triangle(mesh, item), point, most);
}

// That of an open surface is negative behind it.
static double mesh_distance(const wm_shape *shape, const double point[3], double limit) {
    const wm_mesh *faces = shape->mesh->skin ? shape->mesh->skin : shape->mesh;
    const double distance = wm_box_tree_distance(&faces->tree, point, limit, triangle_gap, faces);
    return shape->is_surface ? distance : is_in_mesh(shape, point) ? -fabs(distance) : fabs(distance);
}

static wm_bounds placed_bounds(const wm_shape *shape, const wm_placement *placement) {
    wm_bounds bounds = WM_NO_BOUNDS;
    for (size_t index = 0; index < shape->mesh->vertex_count; index++) {
        double vertex[3];
        wm_placement_apply(placement, shape->mesh->vertices[index], vertex);
        wm_bounds_include(&bounds, vertex);
    }
    return bounds;
}

wm_shape wm_mesh_shape(const wm_mesh *mesh) {
    static const wm_shape_type type = {.distance = mesh_distance,
                                       .contains = is_in_mesh,
                                       .cover = mesh_cover,
                                       .placed_bounds = placed_bounds};
    wm_shape shape = {.type = &type, .dimensions = 3, .is_surface = mesh->is_surface, .mesh = mesh};
    wm_shape_set_bounds(&shape, mesh->bounds);
    return shape;
}
