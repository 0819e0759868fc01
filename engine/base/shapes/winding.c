#include "engine/base/shapes/winding.h"

#include "engine/base/shapes/vector.h"

enum { NEAR_SURFACE = INT8_MAX, NEAR_HOLE = INT8_MAX - 1, LARGEST_WINDING = 100, MOST_CELLS_ALONG = 256 };

// A patch counts as far beyond this many times its radius.
static const double far_radii = 2.5;
// A cell whose centre is this far from a whole number may hold points that round the other way.
static const double doubtful_fraction = 0.33;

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

static wm_status sum_patches(wm_arena *arena, wm_mesh *mesh) {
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

double wm_winding_fraction(const wm_mesh *mesh, const double point[3]) {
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
        for (uint32_t item = 0; item < node->count; item++)
            angle +=
                wm_triangle_solid_angle(wm_mesh_triangle(mesh, mesh->tree.items[node->first + item]), point);
    }
    return angle / (4 * WM_PI);
}

typedef struct probe {
    const wm_mesh *mesh;
    double centre[3], half[3]; // of a box; a ray starts at the centre
    double end;
    int winding;
} probe;

static bool count_crossing(void *context, uint32_t item) {
    probe *ray = context;
    ray->winding += wm_triangle_crossing(wm_mesh_triangle(ray->mesh, item), ray->centre, ray->end);
    return false;
}

static bool meets_box(void *context, uint32_t item) {
    const probe *box = context;
    return wm_triangle_meets_box(wm_mesh_triangle(box->mesh, item), box->centre, box->half);
}

static bool surface_meets(const wm_mesh *mesh, const wm_bounds *box) {
    probe seen = {.mesh = mesh};
    wm_bounds_halve(box, seen.centre, seen.half);
    return wm_box_tree_find(&mesh->tree, box, meets_box, &seen);
}

static int cell_at(const wm_mesh *mesh, int axis, double position) {
    const double cell = (position - mesh->bounds.min[axis]) / mesh->grid.step[axis];
    return cell >= mesh->grid.size[axis] ? mesh->grid.size[axis] - 1 : cell > 0 ? (int)cell : 0;
}

static int8_t *row_at(const wm_winding_grid *grid, int y, int z) {
    return grid->cells + ((size_t)z * grid->size[1] + y) * grid->size[0];
}

// A ray runs to the next cell whose number is known.
static int count_from(const wm_mesh *mesh, const int8_t *row, int cell, const double point[3]) {
    const int size = mesh->grid.size[0];
    while (cell < size && row[cell] == NEAR_SURFACE)
        cell++;
    if (cell < size && row[cell] == NEAR_HOLE)
        return (int)lround(wm_winding_fraction(mesh, point));
    probe ray = {.mesh = mesh,
                 .centre = {point[0], point[1], point[2]},
                 .end = mesh->bounds.min[0] + (cell + 0.5) * mesh->grid.step[0],
                 .winding = cell < size ? row[cell] : 0};
    wm_bounds path = wm_bounds_of(point, point);
    path.max[0] = ray.end;
    wm_box_tree_find(&mesh->tree, &path, count_crossing, &ray);
    return ray.winding;
}

int wm_winding_number(const wm_mesh *mesh, const double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        if (!(point[axis] >= mesh->bounds.min[axis] && point[axis] < mesh->bounds.max[axis]))
            return 0;
    const int8_t *row = row_at(&mesh->grid, cell_at(mesh, 1, point[1]), cell_at(mesh, 2, point[2]));
    const int cell = cell_at(mesh, 0, point[0]);
    return row[cell] < NEAR_HOLE ? row[cell] : count_from(mesh, row, cell, point);
}

// Tells whether any cell that the box meets is near a hole, and may first mark them all so.
static bool scan_for_holes(const wm_mesh *mesh, const wm_bounds *box, bool marking) {
    const int first = cell_at(mesh, 0, box->min[0]), last = cell_at(mesh, 0, box->max[0]);
    for (int z = cell_at(mesh, 2, box->min[2]); z <= cell_at(mesh, 2, box->max[2]); z++)
        for (int y = cell_at(mesh, 1, box->min[1]); y <= cell_at(mesh, 1, box->max[1]); y++)
            for (int8_t *row = row_at(&mesh->grid, y, z), *cell = row + first; cell <= row + last; cell++)
                if (marking)
                    *cell = NEAR_HOLE;
                else if (*cell == NEAR_HOLE)
                    return true;
    return marking;
}

bool wm_winding_varies(const wm_mesh *mesh, const wm_bounds *box) {
    return wm_bounds_meet(&mesh->bounds, box) &&
           (surface_meets(mesh, box) || (mesh->patches && scan_for_holes(mesh, box, false)));
}

// Within a cell's width of an open edge the number changes too fast for a cell's centre to tell.
static void mark_open_edges(const wm_mesh *mesh, double width) {
    for (size_t edge = 0; edge < mesh->open_edge_count; edge++) {
        const double *from = mesh->vertices[mesh->open_edges[edge][0]];
        double span[3], point[3];
        wm_subtract(mesh->vertices[mesh->open_edges[edge][1]], from, span);
        const int pieces = 1 + (int)(2 * sqrt(wm_dot(span, span)) / width);
        for (int piece = 0; piece < pieces; piece++) {
            for (int axis = 0; axis < 3; axis++)
                point[axis] = from[axis] + span[axis] * (piece + 0.5) / pieces;
            const wm_bounds around = wm_bounds_grown(wm_bounds_of(point, point), 1.25 * width);
            scan_for_holes(mesh, &around, true);
        }
    }
}

// The cells further along x are known already.
static int8_t classify(const wm_mesh *mesh, int8_t *row, const int cell[3]) {
    wm_bounds box;
    double centre[3];
    for (int axis = 0; axis < 3; axis++) {
        centre[axis] = mesh->bounds.min[axis] + (cell[axis] + 0.5) * mesh->grid.step[axis];
        box.min[axis] = centre[axis] - 0.501 * mesh->grid.step[axis];
        box.max[axis] = centre[axis] + 0.501 * mesh->grid.step[axis];
    }
    const double fraction = mesh->patches ? wm_winding_fraction(mesh, centre) : 0;
    if (fabs(fraction - round(fraction)) > doubtful_fraction)
        return NEAR_HOLE;
    if (surface_meets(mesh, &box))
        return NEAR_SURFACE;
    const double winding = mesh->patches ? round(fraction) : count_from(mesh, row, cell[0] + 1, centre);
    return (int8_t)(fabs(winding) <= LARGEST_WINDING ? winding : NEAR_SURFACE);
}

// Gives the width of the widest cell.
static double plan_grid(wm_mesh *mesh) {
    const double cells = fmin(fmax(8 * (double)mesh->triangle_count, 1e4), mesh->patches ? 6e4 : 5e5);
    const double thinnest = wm_bounds_longest_edge(&mesh->bounds) / MOST_CELLS_ALONG;
    double edges[3], widest = 0;
    for (int axis = 0; axis < 3; axis++)
        edges[axis] = fmax(mesh->bounds.max[axis] - mesh->bounds.min[axis], thinnest);
    const double width = fmax(cbrt(edges[0] * edges[1] * edges[2] / cells), thinnest);
    for (int axis = 0; axis < 3; axis++) {
        mesh->grid.size[axis] = (int)ceil(edges[axis] / width);
        mesh->grid.step[axis] = edges[axis] / mesh->grid.size[axis];
        widest = fmax(widest, mesh->grid.step[axis]);
    }
    return widest;
}

wm_status wm_winding_prepare(wm_arena *arena, wm_mesh *mesh) {
    wm_winding_grid *grid = &mesh->grid;
    if (mesh->open_edge_count > 0)
        WM_TRY(sum_patches(arena, mesh));
    const double width = plan_grid(mesh);
    WM_TAKE(arena, grid->cells, grid->size[0] * grid->size[1] * grid->size[2]);
    mark_open_edges(mesh, width);
    for (int z = 0; z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++) {
            int8_t *row = row_at(grid, y, z);
            for (int x = grid->size[0]; x-- > 0;)
                if (row[x] != NEAR_HOLE)
                    row[x] = classify(mesh, row, (int[]){x, y, z});
        }
    return WM_OK;
}
