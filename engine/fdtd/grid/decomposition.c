#include "engine/fdtd/grid/decomposition.h"

#include <math.h>
#include <string.h>

// Costs in units of a plain cell, from the bytes that each moves in a step. A cut across x also takes a whole
// vector of ghosts and breaks up the rows.
static const double layer_cost = 0.65, dispersive_cost = 1.5, pole_cost = 1.4;
static const double face_costs[3] = {24, 4.1, 4};

typedef struct load {
    wm_fdtd_box box;
    double cost; // of each cell
} load;

typedef struct problem {
    const wm_fdtd_grid *grid;
    load *loads; // the first is the whole grid
    size_t load_count;
    const double *speeds;
    int count;
} problem;

static load body_load(const wm_fdtd_grid *grid, const wm_fdtd_body *body, wm_fdtd_box box) {
    for (int direction = 0; direction < grid->dimensions; direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const double low = body->shape.min[direction], high = body->shape.max[direction];
        if (low > axis->min)
            box.first[direction] = (int)fmin(wm_fdtd_coordinate(grid, direction, low), axis->points);
        if (high < axis->max)
            box.end[direction] = (int)fmax(wm_fdtd_coordinate(grid, direction, high) + 1, 0);
    }
    const double filled = wm_shape_fills_bounds(&body->shape) ? 1 : 0.6;
    return (load){box, filled * (dispersive_cost + pole_cost * (double)body->optics->pole_count)};
}

static wm_status list_loads(problem *task, const wm_fdtd_scene *scene, wm_arena *arena) {
    const wm_fdtd_axis *axes = task->grid->axes;
    const wm_fdtd_box whole = {{axes[0].first, axes[1].first, axes[2].first},
                               {axes[0].points, axes[1].points, axes[2].points}};
    WM_TAKE(arena, task->loads, 7 + scene->body_count);
    task->loads[task->load_count++] = (load){whole, 1};
    for (int axis = 0; axis < task->grid->dimensions; axis++) {
        load low = {whole, layer_cost}, high = low;
        low.box.end[axis] = axes[axis].layers[0];
        high.box.first[axis] = axes[axis].points - axes[axis].layers[1];
        task->loads[task->load_count++] = low;
        task->loads[task->load_count++] = high;
    }
    for (const wm_fdtd_body *body = scene->bodies; body < scene->bodies + scene->body_count; body++)
        if (body->optics->pole_count > 0)
            task->loads[task->load_count++] = body_load(task->grid, body, whole);
    return WM_OK;
}

static double cost_of(const problem *task, const wm_fdtd_box *box) {
    double cost = 0;
    for (const load *item = task->loads; item < task->loads + task->load_count; item++) {
        const wm_fdtd_box shared = wm_fdtd_box_overlap(box, &item->box);
        cost += item->cost * (double)wm_fdtd_box_count(&shared);
    }
    return cost;
}

static void place_of(const wm_fdtd_decomposition *decomposition, int partition, int place[3]) {
    for (int axis = 0; axis < 3; axis++) {
        place[axis] = partition % decomposition->counts[axis];
        partition /= decomposition->counts[axis];
    }
}

static double share_of_speed_before(const problem *task, const wm_fdtd_decomposition *plan, int axis,
                                    int cut) {
    double before = 0, all = 0;
    for (int partition = 0; partition < task->count; partition++) {
        int place[3];
        place_of(plan, partition, place);
        before += place[axis] < cut ? task->speeds[partition] : 0;
        all += task->speeds[partition];
    }
    return before / all;
}

// Gives false if the axis is too short.
static bool place_cuts(const problem *task, int axis, wm_fdtd_decomposition *plan) {
    const int unit = axis == 0 ? WM_FDTD_WIDEST_VECTOR : 1, count = plan->counts[axis];
    const int first = task->grid->axes[axis].first;
    const int units = (int)wm_divide_up((size_t)(task->grid->axes[axis].cells - first), (size_t)unit);
    if (count > units)
        return false;
    wm_fdtd_box box = task->loads[0].box;
    const double total = cost_of(task, &box);
    int *cuts = plan->cuts[axis];
    cuts[0] = first;
    cuts[count] = box.end[axis];
    for (int cut = 1; cut < count; cut++) {
        const double target = total * share_of_speed_before(task, plan, axis, cut);
        int low = (cuts[cut - 1] - first) / unit + 1, high = units - (count - cut);
        while (low < high) {
            const int middle = (low + high) / 2;
            box.end[axis] = first + middle * unit;
            const double here = cost_of(task, &box);
            box.end[axis] += unit;
            if (here + cost_of(task, &box) < 2 * target)
                low = middle + 1;
            else
                high = middle;
        }
        cuts[cut] = first + low * unit;
    }
    return true;
}

static double slowest_time(const problem *task, const wm_fdtd_decomposition *plan) {
    double slowest = 0;
    for (int partition = 0; partition < task->count; partition++) {
        const wm_fdtd_box box = wm_fdtd_partition_box(plan, partition);
        double cost = cost_of(task, &box);
        for (int axis = 0; axis < 3; axis++) {
            const bool round_cut = wm_fdtd_is_periodic(task->grid, axis) && plan->counts[axis] > 1;
            const int faces = round_cut ? 2
                                        : (box.first[axis] > task->grid->axes[axis].first) +
                                              (box.end[axis] < task->grid->axes[axis].points);
            cost += faces * face_costs[axis] * (double)wm_fdtd_box_count(&box) /
                    (box.end[axis] - box.first[axis]);
        }
        slowest = fmax(slowest, cost / task->speeds[partition]);
    }
    return slowest;
}

static double try_counts(const problem *task, const int counts[3], const int wanted[3],
                         wm_fdtd_decomposition *plan) {
    memcpy(plan->counts, counts, sizeof plan->counts);
    for (int axis = 0; axis < 3; axis++)
        if ((wanted[axis] > 0 && wanted[axis] != counts[axis]) || !place_cuts(task, axis, plan))
            return INFINITY;
    return slowest_time(task, plan);
}

wm_status wm_fdtd_decompose(const wm_fdtd_grid *grid, const wm_fdtd_scene *scene, const double *speeds,
                            int count, const int wanted[3], wm_arena *arena,
                            wm_fdtd_decomposition *decomposition) {
    problem task = {.grid = grid, .speeds = speeds, .count = count};
    WM_TRY(list_loads(&task, scene, arena));
    for (int axis = 0; axis < 3; axis++)
        WM_TAKE(arena, decomposition->cuts[axis], count + 1);
    double shortest = INFINITY;
    int best[3] = {0};
    for (int x = 1; x <= count; x++)
        for (int y = 1; count % x == 0 && y <= count / x; y++) {
            const int counts[3] = {x, y, count / x / y};
            const double time =
                count / x % y == 0 ? try_counts(&task, counts, wanted, decomposition) : INFINITY;
            if (time < shortest) {
                shortest = time;
                memcpy(best, counts, sizeof best);
            }
        }
    if (isinf(shortest))
        return wm_refuse(
            "a grid of %d x %d x %d cells cannot be cut into %d partitions; use fewer ranks or devices",
            grid->axes[0].cells - grid->axes[0].first, grid->axes[1].cells - grid->axes[1].first,
            grid->axes[2].cells - grid->axes[2].first, count);
    try_counts(&task, best, wanted, decomposition);
    return WM_OK;
}

wm_fdtd_box wm_fdtd_partition_box(const wm_fdtd_decomposition *decomposition, int partition) {
    int place[3];
    place_of(decomposition, partition, place);
    wm_fdtd_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.first[axis] = decomposition->cuts[axis][place[axis]];
        box.end[axis] = decomposition->cuts[axis][place[axis] + 1];
    }
    return box;
}

int wm_fdtd_neighbour(const wm_fdtd_grid *grid, const wm_fdtd_decomposition *decomposition, int partition,
                      const int step[3]) {
    int place[3], neighbour = 0;
    place_of(decomposition, partition, place);
    for (int axis = 2; axis >= 0; axis--) {
        const int count = decomposition->counts[axis], moved = place[axis] + step[axis];
        if ((moved < 0 || moved >= count) && !wm_fdtd_is_periodic(grid, axis))
            return -1;
        neighbour = neighbour * count + (moved + count) % count;
    }
    return neighbour;
}
