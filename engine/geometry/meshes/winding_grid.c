// A coarse grid that holds a mesh's winding number wherever that is the same throughout a cell.
#include "engine/geometry/meshes/winding.h"
#include "engine/geometry/space/vector.h"

enum { NEAR_SURFACE = INT32_MAX, NEAR_HOLE = INT32_MAX - 1, MOST_CELLS_ALONG = 256 };

// A cell whose centre is this far from a whole number may hold points that round the other way.
static const double doubtful_fraction = 0.33;
// The grid is made coarser until it takes about this many tests of a triangle, and so many more for each.
static const double most_tests = 3e7, tests_for_triangle = 50;

static int cell_at(const wm_mesh *mesh, int axis, double position) {
    const double cell = (position - mesh->bounds.min[axis]) / mesh->grid.step[axis];
    return cell >= mesh->grid.size[axis] ? mesh->grid.size[axis] - 1 : cell > 0 ? (int)cell : 0;
}

static int32_t *row_at(const wm_winding_grid *grid, int y, int z) {
    return grid->cells + ((size_t)z * grid->size[1] + y) * grid->size[0];
}

// A ray runs to the next cell whose number is known.
static int count_from(const wm_mesh *mesh, const int32_t *row, int cell, const double point[3],
                      int64_t *work) {
    const int size = mesh->grid.size[0];
    while (cell < size && row[cell] == NEAR_SURFACE)
        cell++;
    if (cell < size && row[cell] == NEAR_HOLE)
        return (int)lround(wm_winding_fraction(mesh, point, work));
    const double end = mesh->bounds.min[0] + (cell + 0.5) * mesh->grid.step[0];
    return (cell < size ? row[cell] : 0) + wm_winding_crossings(mesh, point, end, work);
}

int wm_winding_number(const wm_mesh *mesh, const double point[3], int64_t *work) {
    for (int axis = 0; axis < 3; axis++)
        if (!(point[axis] >= mesh->bounds.min[axis] && point[axis] < mesh->bounds.max[axis]))
            return 0;
    const int32_t *row = row_at(&mesh->grid, cell_at(mesh, 1, point[1]), cell_at(mesh, 2, point[2]));
    const int cell = cell_at(mesh, 0, point[0]);
    return row[cell] < NEAR_HOLE ? row[cell] : count_from(mesh, row, cell, point, work);
}

// Tells whether any cell that the box meets is near a hole, and may first mark them all so.
static bool scan_for_holes(const wm_mesh *mesh, const wm_bounds *box, bool marking) {
    const int first = cell_at(mesh, 0, box->min[0]), last = cell_at(mesh, 0, box->max[0]);
    for (int z = cell_at(mesh, 2, box->min[2]); z <= cell_at(mesh, 2, box->max[2]); z++)
        for (int y = cell_at(mesh, 1, box->min[1]); y <= cell_at(mesh, 1, box->max[1]); y++)
            for (int32_t *row = row_at(&mesh->grid, y, z), *cell = row + first; cell <= row + last; cell++)
                if (marking)
                    *cell = NEAR_HOLE;
                else if (*cell == NEAR_HOLE)
                    return true;
    return marking;
}

bool wm_winding_varies(const wm_mesh *mesh, const wm_bounds *box) {
    return wm_bounds_meet(&mesh->bounds, box) &&
           (wm_winding_meets_surface(mesh->skin ? mesh->skin : mesh, box, NULL) ||
            (mesh->patches && scan_for_holes(mesh, box, false)));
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

typedef struct cell_range {
    int first[3], last[3];
} cell_range;

static bool are_all_marked(const wm_winding_grid *grid, const cell_range *cells) {
    for (int z = cells->first[2]; z <= cells->last[2]; z++)
        for (int y = cells->first[1]; y <= cells->last[1]; y++)
            for (int x = cells->first[0]; x <= cells->last[0]; x++)
                if (row_at(grid, y, z)[x] < NEAR_HOLE)
                    return false;
    return true;
}

// Marks those of the cells that the triangle meets.
// NOLINTNEXTLINE(misc-no-recursion): the range is halved.
static void mark_triangle(const wm_mesh *mesh, wm_triangle triangle, cell_range cells) {
    double centre[3], half[3];
    int longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        const int span = cells.last[axis] - cells.first[axis];
        centre[axis] =
            mesh->bounds.min[axis] + (cells.first[axis] + 0.5 * (span + 1)) * mesh->grid.step[axis];
        half[axis] = (0.5 * span + 0.501) * mesh->grid.step[axis];
        longest = span > cells.last[longest] - cells.first[longest] ? axis : longest;
    }
    const int widest = cells.last[longest] - cells.first[longest];
    if ((widest < 8 && are_all_marked(&mesh->grid, &cells)) || !wm_triangle_meets_box(triangle, centre, half))
        return;
    if (widest == 0) {
        row_at(&mesh->grid, cells.first[1], cells.first[2])[cells.first[0]] = NEAR_SURFACE;
        return;
    }
    cell_range upper = cells;
    cells.last[longest] = (cells.first[longest] + cells.last[longest]) / 2;
    upper.first[longest] = cells.last[longest] + 1;
    mark_triangle(mesh, triangle, cells);
    mark_triangle(mesh, triangle, upper);
}

static void mark_surface(const wm_mesh *mesh) {
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        const wm_triangle triangle = wm_mesh_triangle(mesh, index);
        const wm_bounds bounds = wm_triangle_bounds(triangle);
        cell_range cells;
        for (int axis = 0; axis < 3; axis++) {
            cells.first[axis] = cell_at(mesh, axis, bounds.min[axis] - 0.002 * mesh->grid.step[axis]);
            cells.last[axis] = cell_at(mesh, axis, bounds.max[axis] + 0.002 * mesh->grid.step[axis]);
        }
        mark_triangle(mesh, triangle, cells);
    }
}

// The cells further along x are known already, and so are the rows before.
static int32_t classify(const wm_mesh *mesh, const int32_t *row, const int cell[3]) {
    const wm_winding_grid *grid = &mesh->grid;
    const int x = cell[0];
    double centre[3];
    for (int axis = 0; axis < 3; axis++)
        centre[axis] = mesh->bounds.min[axis] + (cell[axis] + 0.5) * grid->step[axis];
    if (mesh->patches) {
        const double fraction = wm_winding_fraction(mesh, centre, NULL), whole = round(fraction);
        return !(fabs(fraction - whole) <= doubtful_fraction) ? NEAR_HOLE
               : row[x] == NEAR_SURFACE                       ? NEAR_SURFACE
                                                              : (int32_t)whole;
    }
    const int32_t neighbours[] = {x + 1 < grid->size[0] ? row[x + 1] : 0,
                                  cell[1] > 0 ? row_at(grid, cell[1] - 1, cell[2])[x] : 0,
                                  cell[2] > 0 ? row_at(grid, cell[1], cell[2] - 1)[x] : 0};
    for (int axis = 0; axis < 3 && row[x] != NEAR_SURFACE; axis++)
        if (neighbours[axis] != NEAR_SURFACE)
            return neighbours[axis];
    return row[x] == NEAR_SURFACE ? NEAR_SURFACE : count_from(mesh, row, x + 1, centre, NULL);
}

// A grid of cells of width w takes by_area / w^2 + by_length / w tests, and `by_cell` for each cell.
typedef struct grid_cost {
    double by_area, by_length, by_cell;
} grid_cost;

static grid_cost estimate_cost(const wm_mesh *mesh) {
    enum { SAMPLES = 32, TESTS_FOR_MARK = 12, TESTS_FOR_OPEN_EDGE = 10 };
    grid_cost cost = {.by_area = TESTS_FOR_MARK * mesh->area};
    for (size_t index = 0; index < mesh->triangle_count; index++) {
        const wm_bounds bounds = wm_triangle_bounds(wm_mesh_triangle(mesh, index));
        cost.by_length += TESTS_FOR_MARK * wm_bounds_longest_edge(&bounds);
    }
    for (size_t edge = 0; edge < mesh->open_edge_count; edge++) {
        double span[3];
        wm_subtract(mesh->vertices[mesh->open_edges[edge][0]], mesh->vertices[mesh->open_edges[edge][1]],
                    span);
        cost.by_length += TESTS_FOR_OPEN_EDGE * sqrt(wm_dot(span, span));
    }
    int64_t work = 0;
    for (int sample = 0; mesh->patches && sample < SAMPLES; sample++) {
        static const double strides[3] = {0.8192, 0.671, 0.5497};
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = mesh->bounds.min[axis] + fmod(0.5 + sample * strides[axis], 1) *
                                                       (mesh->bounds.max[axis] - mesh->bounds.min[axis]);
        wm_winding_fraction(mesh, point, &work);
    }
    cost.by_cell = (double)-work / SAMPLES;
    return cost;
}

// Gives the width of the widest cell.
static double plan_grid(wm_mesh *mesh) {
    // A case may have thousands of small bodies, for which a ray is quick anyway.
    const double triangles = (double)mesh->triangle_count,
                 fewest = mesh->patches ? 1e4 : fmin(25 * triangles, 1e4);
    const double cells = fmin(fmax(8 * triangles, fewest), mesh->patches ? 6e4 : 5e5);
    const double longest = wm_bounds_longest_edge(&mesh->bounds), thinnest = longest / MOST_CELLS_ALONG;
    const double allowed = most_tests + tests_for_triangle * triangles;
    const grid_cost cost = estimate_cost(mesh);
    double edges[3];
    for (int axis = 0; axis < 3; axis++)
        edges[axis] = fmax(mesh->bounds.max[axis] - mesh->bounds.min[axis], thinnest);
    for (double width = fmax(cbrt(edges[0] * edges[1] * edges[2] / cells), thinnest);; width *= 1.25) {
        double widest = 0, count = 1;
        for (int axis = 0; axis < 3; axis++) {
            count *= mesh->grid.size[axis] = (int)ceil(edges[axis] / width);
            mesh->grid.step[axis] = edges[axis] / mesh->grid.size[axis];
            widest = fmax(widest, mesh->grid.step[axis]);
        }
        if (count == 1 || (cost.by_area / width + cost.by_length) / width + cost.by_cell * count <= allowed)
            return widest;
    }
}

wm_status wm_winding_prepare(wm_arena *arena, wm_mesh *mesh) {
    wm_winding_grid *grid = &mesh->grid;
    WM_TRY(wm_winding_prepare_patches(arena, mesh));
    const double width = plan_grid(mesh);
    WM_TAKE(arena, grid->cells, grid->size[0] * grid->size[1] * grid->size[2]);
    mark_open_edges(mesh, width);
    mark_surface(mesh);
    for (int z = 0; z < grid->size[2]; z++)
        for (int y = 0; y < grid->size[1]; y++) {
            int32_t *row = row_at(grid, y, z);
            for (int x = grid->size[0]; x-- > 0;)
                if (row[x] != NEAR_HOLE)
                    row[x] = classify(mesh, row, (int[]){x, y, z});
        }
    return WM_OK;
}
