// A triangle mesh as a shape.
#include "engine/geometry/meshes/mesh.h"
#include "engine/geometry/shape_type.h"

static double mesh_distance(const wm_shape *shape, const double point[3], double limit) {
    return wm_mesh_distance(shape->mesh, point, limit);
}

static bool is_in_mesh(const wm_shape *shape, const double point[3]) {
    return wm_mesh_contains(shape->mesh, point);
}

static wm_cover mesh_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_bounds sharp = wm_sharp_box(box, margin);
    return wm_mesh_cover(shape->mesh, &sharp);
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
