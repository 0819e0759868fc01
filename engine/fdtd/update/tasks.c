#include "engine/fdtd/update/tasks.h"

#include <stdlib.h>

// These match the kernel's.
enum { NO_TASK, MAGNETIC_CURRENT, ELECTRIC_CURRENT, MONITOR_SAMPLE, PORT_SAMPLE, KINDS };
enum { LANES = 4 };

typedef struct task {
    uint16_t kind, place;
    uint32_t index;
} task;

// A list on the host, and the point that it has been merged up to.
typedef struct cursor {
    size_t point, count;
    uint64_t *addresses;
    uint32_t *starts, *columns; // these and the weights are those of currents
    double *weights;
} cursor;

typedef struct merged {
    WM_LIST(task) tasks;
    wm_numbers weights;
    wm_fdtd_addresses marks; // pairs of a site and its first task
} merged;

static void release(merged *all) {
    free(all->tasks.items);
    free(all->weights.items);
    free(all->marks.items);
}

static wm_status read_addresses(const wm_buffer *addresses, size_t count, wm_arena *arena, cursor *list) {
    list->count = count;
    WM_TAKE(arena, list->addresses, count);
    return count > 0 ? wm_buffer_read(addresses, 0, count, list->addresses) : WM_OK;
}

static wm_status read_currents(const wm_fdtd_currents *currents, wm_arena *arena, cursor *list) {
    if (currents->count == 0)
        return WM_OK;
    const size_t entries = wm_buffer_count(currents->columns);
    WM_TAKE(arena, list->starts, currents->count + 1);
    WM_TAKE(arena, list->columns, entries);
    WM_TAKE(arena, list->weights, entries);
    WM_TRY(wm_buffer_read(currents->starts, 0, currents->count + 1, list->starts));
    WM_TRY(wm_buffer_read(currents->columns, 0, entries, list->columns));
    WM_TRY(wm_fdtd_read_reals(currents->weights, 0, entries, list->weights));
    return read_addresses(currents->addresses, currents->count, arena, list);
}

static uint64_t next_site(const cursor *list) {
    return list->point < list->count ? (list->addresses[list->point] >> 5) / LANES : UINT64_MAX;
}

static wm_status add_task(merged *all, task one, double weight) {
    WM_APPEND(&all->tasks, one);
    WM_APPEND(&all->weights, weight);
    return WM_OK;
}

static wm_status add_point(merged *all, uint16_t kind, const cursor *list) {
    const uint64_t address = list->addresses[list->point];
    const uint16_t place = (uint16_t)((address >> 5) % LANES + LANES * (address & 7));
    if (!list->starts)
        return add_task(all, (task){kind, place, (uint32_t)list->point}, 0);
    for (uint32_t entry = list->starts[list->point]; entry < list->starts[list->point + 1]; entry++)
        WM_TRY(add_task(all, (task){kind, place, list->columns[entry]}, list->weights[entry]));
    return WM_OK;
}

// The sites without tasks point at the first, which ends a list.
static wm_status merge(cursor lists[KINDS], merged *all) {
    while (true) {
        WM_TRY(add_task(all, (task){.kind = NO_TASK}, 0));
        uint64_t site = UINT64_MAX;
        for (int kind = 0; kind < KINDS; kind++)
            site = WM_MIN(site, next_site(&lists[kind]));
        if (site == UINT64_MAX)
            return WM_OK;
        WM_APPEND(&all->marks, site);
        WM_APPEND(&all->marks, all->tasks.count);
        for (int kind = 0; kind < KINDS; kind++)
            for (cursor *list = &lists[kind]; next_site(list) == site; list->point++)
                WM_TRY(add_point(all, (uint16_t)kind, list));
    }
}

static wm_status mark_sites(wm_fdtd_subdomain *subdomain, const wm_fdtd_addresses *marks) {
    wm_fdtd_tiles *tiles = &subdomain->tiles;
    WM_TRY(wm_fdtd_upload(subdomain, "first tasks", WM_U32, subdomain->layout->cell_values / LANES, NULL,
                          &tiles->first_tasks));
    wm_buffer *listed = NULL;
    WM_TRY(wm_fdtd_upload(subdomain, "sites with tasks", WM_U64, marks->count, marks->items, &listed));
    const wm_argument arguments[] = {WM_BUFFER("marks", listed), WM_UNSIGNED("count", marks->count / 2),
                                     WM_BUFFER("first_tasks", tiles->first_tasks)};
    WM_TRY(wm_fdtd_launch_from(subdomain, tiles->program, "mark_tasks", wm_range_of(marks->count / 2),
                               arguments, WM_COUNT(arguments)));
    return listed ? wm_buffer_empty(listed) : WM_OK;
}

static void bound_sites(const wm_fdtd_subdomain *subdomain, const wm_fdtd_addresses *marks,
                        wm_fdtd_box *tasked) {
    const wm_fdtd_strides *cells = &subdomain->layout->shape.cells;
    for (size_t mark = 0; mark < marks->count; mark += 2) {
        const int64_t site = (int64_t)marks->items[mark] - cells->origin;
        const int index[3] = {(int)(site % cells->row), (int)(site % cells->plane / cells->row),
                              (int)(site / cells->plane)};
        wm_fdtd_box *own = &tasked[index[wm_fdtd_axis_count(subdomain->plan->grid.dimensions) - 1]];
        for (int axis = 0; axis < 3; axis++) {
            own->first[axis] = own->end[axis] > 0 ? WM_MIN(own->first[axis], index[axis]) : index[axis];
            own->end[axis] = WM_MAX(own->end[axis], index[axis] + 1);
        }
    }
}

wm_status wm_fdtd_tasks_open(wm_fdtd_subdomain *subdomain, wm_fdtd_box *tasked) {
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    cursor lists[KINDS] = {0};
    WM_TRY(read_currents(&subdomain->currents[0], &arena, &lists[MAGNETIC_CURRENT]));
    WM_TRY(read_currents(&subdomain->currents[1], &arena, &lists[ELECTRIC_CURRENT]));
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++)
        WM_TRY(read_addresses(subdomain->recorders[kind].addresses, subdomain->recorders[kind].count, &arena,
                              &lists[MONITOR_SAMPLE + kind]));
    WM_SCOPED(release) merged all = {0};
    WM_TRY(merge(lists, &all));
    int narrow = 0;
    WM_TRY(wm_narrow_to_int(all.tasks.count, "the number of a partition's listed points", &narrow));
    WM_TRY(wm_fdtd_upload(subdomain, "tasks", WM_BYTES, all.tasks.count * sizeof(task), all.tasks.items,
                          &subdomain->tiles.tasks));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "task weights", all.weights.count, all.weights.items,
                                &subdomain->tiles.task_weights));
    bound_sites(subdomain, &all.marks, tasked);
    return mark_sites(subdomain, &all.marks);
}
