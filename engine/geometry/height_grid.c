// A grid of heights, and as a shape the ground under it. In 2-D the grid has one row, and the heights are y.
#include "engine/geometry/height_grid.h"

#include "engine/geometry/shape_type.h"
#include "engine/util/scoped.h"

#include <stdlib.h>

size_t wm_height_grid_line(const wm_height_grid *grid, int axis, double place) {
    size_t low = 0;
    for (size_t high = grid->counts[axis]; high - low > 1;) {
        const size_t middle = (low + high) / 2;
        *(grid->lines[axis][middle] <= place ? &low : &high) = middle;
    }
    return low;
}

double wm_height_at(const wm_height_grid *grid, double x, double y) {
    const double place[2] = {x, y};
    size_t low[2], high[2];
    double share[2];
    for (int axis = 0; axis < 2; axis++) {
        const double *lines = grid->lines[axis];
        low[axis] = wm_height_grid_line(grid, axis, place[axis]);
        high[axis] = WM_MIN(low[axis] + 1, grid->counts[axis] - 1);
        share[axis] = high[axis] > low[axis]
                          ? fmax(place[axis] - lines[low[axis]], 0) / (lines[high[axis]] - lines[low[axis]])
                          : 0;
    }
    const double *near = grid->heights + low[1] * grid->counts[0],
                 *far = grid->heights + high[1] * grid->counts[0];
    const double first = near[low[0]] + share[0] * (near[high[0]] - near[low[0]]),
                 second = far[low[0]] + share[0] * (far[high[0]] - far[low[0]]);
    return first + share[1] * (second - first);
}

wm_status wm_height_grid_fill(wm_height_grid *grid) {
    const size_t width = grid->counts[0], count = width * grid->counts[1];
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    size_t *queue, end = 0;
    WM_TAKE(&scratch, queue, count);
    for (size_t node = 0; node < count; node++)
        if (!isnan(grid->heights[node]))
            queue[end++] = node;
    for (size_t next = 0; next < end && end < count; next++) {
        const size_t node = queue[next];
        const size_t around[] = {node - (node % width > 0), node + ((node + 1) % width > 0),
                                 node >= width ? node - width : node,
                                 node + width < count ? node + width : node};
        for (size_t side = 0; side < WM_COUNT(around); side++)
            if (isnan(grid->heights[around[side]])) {
                grid->heights[around[side]] = grid->heights[node];
                queue[end++] = around[side];
            }
    }
    return WM_OK;
}

wm_status wm_height_grid_section(wm_arena *arena, const wm_height_grid *grid, const double from[2],
                                 const double to[2], double start, wm_height_grid *section) {
    const double length = hypot(to[0] - from[0], to[1] - from[1]);
    double *shares;
    size_t count = 0;
    *section = (wm_height_grid){.counts[1] = 1, .edges = {{start, start + length}, {-INFINITY, INFINITY}}};
    WM_TAKE(arena, shares, grid->counts[0] + grid->counts[1] + 2);
    WM_TAKE(arena, section->heights, grid->counts[0] + grid->counts[1] + 2);
    WM_TAKE(arena, section->lines[1], 1);
    shares[count++] = 0;
    shares[count++] = 1;
    for (int axis = 0; axis < 2; axis++)
        for (size_t line = 0; to[axis] != from[axis] && line < grid->counts[axis]; line++) {
            shares[count] = (grid->lines[axis][line] - from[axis]) / (to[axis] - from[axis]);
            count += shares[count] > 0 && shares[count] < 1;
        }
    qsort(shares, count, sizeof *shares, wm_ascending_doubles);
    section->lines[0] = shares;
    for (size_t index = 0; index < count; index++) {
        const double share = shares[index], along = start + share * length;
        if (index > 0 && along - shares[section->counts[0] - 1] < 1e-9 * length)
            continue;
        section->heights[section->counts[0]] =
            wm_height_at(grid, from[0] + share * (to[0] - from[0]), from[1] + share * (to[1] - from[1]));
        shares[section->counts[0]++] = along;
    }
    return WM_OK;
}

static double height_over(const wm_shape *shape, const double point[3]) {
    return point[shape->dimensions - 1] - wm_height_at(shape->heights, point[0], point[1]);
}

// Under the steepest slope it is exact, and elsewhere too small.
static double ground_distance(const wm_shape *shape, const double point[3], double limit) {
    (void)limit;
    double distance = height_over(shape, point) / hypot(1, shape->parameters[0]);
    for (int axis = 0; axis + 1 < shape->dimensions; axis++)
        distance = fmax(distance, wm_slab_distance(shape, axis, point));
    return distance;
}

static bool is_in_ground(const wm_shape *shape, const double point[3]) {
    return wm_shape_bounds_hold(shape, point) && height_over(shape, point) < 0;
}

// The extremes over a box lie where its sides and the grid's lines cross.
static wm_cover ground_cover(const wm_shape *shape, const wm_bounds *box, double margin) {
    const wm_height_grid *grid = shape->heights;
    const wm_bounds sharp = wm_sharp_box(box, margin);
    const int up = shape->dimensions - 1;
    size_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        first[axis] = wm_height_grid_line(grid, axis, sharp.min[axis]);
        last[axis] = WM_MIN(wm_height_grid_line(grid, axis, sharp.max[axis]) + 1, grid->counts[axis] - 1);
    }
    bool is_above = true, is_below = true;
    for (size_t row = first[1]; row <= last[1]; row++)
        for (size_t column = first[0]; column <= last[0]; column++) {
            const double height =
                wm_height_at(grid, fmin(fmax(grid->lines[0][column], sharp.min[0]), sharp.max[0]),
                             fmin(fmax(grid->lines[1][row], sharp.min[1]), sharp.max[1]));
            is_above &= sharp.min[up] > height;
            is_below &= sharp.max[up] < height;
            if (!is_above && !is_below)
                return WM_COVER_CUT;
        }
    return is_above ? WM_COVER_NONE : WM_COVER_ALL;
}

wm_shape wm_ground_shape(int dimensions, const wm_height_grid *grid) {
    static const wm_shape_type type = {
        .distance = ground_distance, .contains = is_in_ground, .cover = ground_cover};
    double top = -INFINITY, slopes[2] = {0};
    for (size_t row = 0; row < grid->counts[1]; row++)
        for (size_t column = 0; column < grid->counts[0]; column++) {
            const double *height = grid->heights + row * grid->counts[0] + column;
            top = fmax(top, *height);
            if (column > 0)
                slopes[0] = fmax(slopes[0], fabs(*height - height[-1]) /
                                                (grid->lines[0][column] - grid->lines[0][column - 1]));
            if (row > 0)
                slopes[1] = fmax(slopes[1], fabs(*height - *(height - grid->counts[0])) /
                                                (grid->lines[1][row] - grid->lines[1][row - 1]));
        }
    wm_bounds bounds = {{grid->edges[0][0], grid->edges[1][0]}, {grid->edges[0][1], grid->edges[1][1]}};
    bounds.min[dimensions - 1] = -INFINITY;
    bounds.max[dimensions - 1] = top;
    wm_shape ground = {.type = &type,
                       .dimensions = dimensions,
                       .heights = grid,
                       .parameters = {hypot(slopes[0], slopes[1])}};
    wm_shape_set_bounds(&ground, bounds);
    return ground;
}
