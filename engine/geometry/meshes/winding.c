#include "engine/geometry/meshes/winding.h"

#include "engine/geometry/space/vector.h"

// A patch counts as far beyond this many times its radius.
static const double far_radii = 2.5;

// The triangles under a node as seen from afar, to second order about the centre of its box, after the fast
// winding numbers of Barill, Dickson, Schmidt, Levin and Jacobson.
typedef struct wm_patch {
    double area[3];      // the sum of the area vectors
    double moment[3][3]; // and of their products with their offsets
} wm_patch;

static void add_to_patch(wm_patch *sum, const double centre[3], const wm_patch *part, const double place[3]) {
    for (int row = 0; row < 3; row++) {
        sum->area[row] += part->area[row];
        for (int column = 0; column < 3; column++)
            sum->moment[row][column] +=
                part->moment[row][column] + (place[row] - centre[row]) * part->area[column];
    }
}

wm_status wm_winding_prepare_patches(wm_arena *arena, wm_mesh *mesh) {
    if (mesh->open_edge_count == 0)
        return WM_OK;
    wm_patch *patches = NULL;
    WM_TAKE(arena, patches, mesh->tree.node_count);
    for (size_t index = mesh->tree.node_count; index-- > 0;) {
        const wm_tree_node *node = &mesh->tree.nodes[index];
        double centre[3], half[3], place[3];
        wm_bounds_halve(&node->bounds, centre, half);
        for (uint32_t child = node->first; node->count == 0 && child < node->first + 2; child++) {
            wm_bounds_halve(&mesh->tree.nodes[child].bounds, place, half);
            add_to_patch(&patches[index], centre, &patches[child], place);
        }
        for (uint32_t item = 0; item < node->count; item++) {
            const wm_triangle triangle = wm_mesh_triangle(mesh, mesh->tree.items[node->first + item]);
            wm_patch own = {0};
            wm_triangle_area(triangle, own.area);
            wm_triangle_centre(triangle, place);
            add_to_patch(&patches[index], centre, &own, place);
        }
    }
    mesh->patches = patches;
    return WM_OK;
}

static double patch_solid_angle(const wm_patch *patch, const double offset[3], double square) {
    double sum = wm_dot(offset, patch->area), twisted = 0;
    for (int row = 0; row < 3; row++) {
        sum += patch->moment[row][row];
        twisted += offset[row] * wm_dot(patch->moment[row], offset);
    }
    return (sum - 3 * twisted / square) / (square * sqrt(square));
}

static double sum_angles(const wm_mesh *mesh, const double point[3], int64_t *tests) {
    uint32_t pending[WM_DEEPEST_TREE + 1];
    double angle = 0;
    pending[0] = 0;
    for (int count = 1; count > 0;) {
        const uint32_t index = pending[--count];
        const wm_tree_node *node = &mesh->tree.nodes[index];
        double offset[3], half[3];
        wm_bounds_halve(&node->bounds, offset, half);
        wm_subtract(offset, point, offset);
        const double square = wm_dot(offset, offset);
        if (square > far_radii * far_radii * wm_dot(half, half)) {
            angle += patch_solid_angle(&mesh->patches[index], offset, square);
            continue;
        }
        if (node->count == 0) {
            pending[count++] = node->first + 1;
            pending[count++] = node->first;
        }
        *tests += 1 + 2 * node->count;
        for (uint32_t item = 0; item < node->count; item++)
            angle +=
                wm_triangle_solid_angle(wm_mesh_triangle(mesh, mesh->tree.items[node->first + item]), point);
    }
    return angle / (4 * WM_PI);
}

static void spend(int64_t *work, int64_t tests) {
    if (work)
        *work -= 1 + tests;
}

double wm_winding_fraction(const wm_mesh *mesh, const double point[3], int64_t *work) {
    if (!mesh->patches)
        return wm_winding_crossings(mesh, point, INFINITY, work);
    int64_t tests = 0;
    const double fraction = sum_angles(mesh, point, &tests);
    spend(work, tests);
    return fraction;
}

typedef struct probe {
    const wm_mesh *mesh;
    double centre[3], half[3]; // of a box; a ray starts at the centre
    double end;
    int winding, tests;
} probe;

static bool count_crossing(void *context, uint32_t item) {
    probe *ray = context;
    ray->tests++;
    ray->winding += wm_triangle_crossing(wm_mesh_triangle(ray->mesh, item), ray->centre, ray->end);
    return false;
}

int wm_winding_crossings(const wm_mesh *mesh, const double point[3], double end, int64_t *work) {
    probe ray = {.mesh = mesh, .centre = {point[0], point[1], point[2]}, .end = end};
    wm_bounds path = wm_bounds_of(point, point);
    path.max[0] = end;
    wm_box_tree_find(&mesh->tree, &path, count_crossing, &ray);
    spend(work, ray.tests);
    return ray.winding;
}

static bool meets_box(void *context, uint32_t item) {
    probe *box = context;
    box->tests++;
    return wm_triangle_meets_box(wm_mesh_triangle(box->mesh, item), box->centre, box->half);
}

bool wm_winding_meets_surface(const wm_mesh *mesh, const wm_bounds *box, int64_t *work) {
    probe seen = {.mesh = mesh};
    wm_bounds_halve(box, seen.centre, seen.half);
    const bool meets = wm_box_tree_find(&mesh->tree, box, meets_box, &seen);
    spend(work, seen.tests);
    return meets;
}
