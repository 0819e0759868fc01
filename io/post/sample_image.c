// Lagrange interpolation along each axis. Points are grouped by the block of the image that they lie in, and
// each group reads only the box that it needs.
#include "io/post/sample.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_NODES = 4 };

static const uint64_t block_size[3] = {128, 16, 8};

typedef struct stencil {
    uint64_t first[3], count[3];
    double weights[3][MOST_NODES];
} stencil;

typedef struct visit {
    uint64_t block;
    double *row;
} visit;

// Near a side the nodes shift inwards, which keeps the order. Gives false for a point outside the image.
static bool find_stencil(const wm_snapshot_file *snapshot, const double point[3], int degree,
                         stencil *nodes) {
    for (int axis = 0; axis < 3; axis++) {
        const double slack = 1e-6 * snapshot->interval[axis];
        if (!(point[axis] >= snapshot->space.min[axis] - slack &&
              point[axis] <= snapshot->space.max[axis] + slack))
            return false;
        const int count = (int)WM_MIN((uint64_t)degree + 1, snapshot->size[axis]);
        const double place = (point[axis] - snapshot->origin[axis]) / snapshot->interval[axis];
        const double first =
            fmin(fmax(floor(place + 1 - count / 2.0), 0), (double)(snapshot->size[axis] - count));
        nodes->first[axis] = (uint64_t)first;
        nodes->count[axis] = (uint64_t)count;
        for (int node = 0; node < count; node++) {
            nodes->weights[axis][node] = 1;
            for (int other = 0; other < count; other++)
                if (other != node)
                    nodes->weights[axis][node] *= (place - first - other) / (node - other);
        }
    }
    return true;
}

static int compare_visits(const void *first, const void *second) {
    const visit *a = first, *b = second;
    return (a->block > b->block) - (a->block < b->block);
}

static size_t plan_visits(const wm_snapshot_file *snapshot, int degree, wm_batch *tile, visit *visits) {
    size_t count = 0;
    for (double *row = tile->rows; row < tile->rows + tile->count * tile->width; row += tile->width) {
        stencil nodes;
        const bool is_inside = find_stencil(snapshot, row, degree, &nodes);
        for (size_t column = 3; column < tile->width; column++)
            row[column] = is_inside ? 0 : NAN;
        if (!is_inside)
            continue;
        uint64_t block = 0;
        for (int axis = 3; axis-- > 0;)
            block = block * snapshot->size[axis] + nodes.first[axis] / block_size[axis];
        visits[count++] = (visit){block, row};
    }
    qsort(visits, count, sizeof *visits, compare_visits);
    return count;
}

static void interpolate(const stencil *nodes, const wm_slab *slab, const wm_batch *box, double *row) {
    for (uint64_t node = 0; node < wm_volume(nodes->count); node++) {
        uint64_t rest = node, place = 0, stride = 1;
        double weight = 1;
        for (int axis = 0; axis < 3; stride *= slab->count[axis], rest /= nodes->count[axis++]) {
            weight *= nodes->weights[axis][rest % nodes->count[axis]];
            place += stride * (nodes->first[axis] - slab->start[axis] + rest % nodes->count[axis]);
        }
        for (size_t column = 3; weight != 0 && column < box->width; column++)
            row[column] += weight * box->rows[place * box->width + column];
    }
}

static wm_status sample_block(const wm_selection *selection, int degree, const visit *visits, size_t count,
                              wm_batch_reader *reader) {
    wm_slab slab = {.start = {UINT64_MAX, UINT64_MAX, UINT64_MAX}, .stride = {1, 1, 1}};
    uint64_t end[3] = {0};
    stencil nodes = {0};
    for (size_t index = 0; index < count; index++) {
        find_stencil(&selection->snapshot, visits[index].row, degree, &nodes);
        for (int axis = 0; axis < 3; axis++) {
            slab.start[axis] = WM_MIN(slab.start[axis], nodes.first[axis]);
            end[axis] = WM_MAX(end[axis], nodes.first[axis] + nodes.count[axis]);
            slab.count[axis] = end[axis] - slab.start[axis];
        }
    }
    WM_TRY(wm_batch_read(reader, selection, &slab));
    for (size_t index = 0; index < count; index++) {
        find_stencil(&selection->snapshot, visits[index].row, degree, &nodes);
        interpolate(&nodes, &slab, &reader->batch, visits[index].row);
    }
    return WM_OK;
}

wm_status wm_sample_image(const wm_selection *selection, int degree, wm_batch *tile) {
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    visit *visits = NULL;
    WM_TAKE(&scratch, visits, tile->count);
    const size_t count = plan_visits(&selection->snapshot, degree, tile, visits);
    WM_SCOPED(wm_batch_reader_free) wm_batch_reader reader = {0};
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && visits[end].block == visits[first].block)
            end++;
        WM_TRY(sample_block(selection, degree, visits + first, end - first, &reader));
    }
    return WM_OK;
}
