#include "engine/fdtd/update/temporal_blocking.h"

#include "engine/fdtd/update/currents.h"
#include "engine/fdtd/update/medium.h"
#include "engine/fdtd/update/sweep.h"

#include <stdlib.h>

// These match kernels/fdtd/update/sweep.cl.
enum { MAGNETIC_LIST, ELECTRIC_LIST, POLES_LIST, RECORDER_LIST, LISTS = RECORDER_LIST + WM_FDTD_RECORDERS };
// What a backlog saves in a step, as the time of so many terms of poles: for each site, and in launches.
enum { TERMS_SAVED_BY_SITE = 3, TERMS_SAVED_IN_LAUNCHES = 4096 };

typedef struct wm_fdtd_backlog {
    wm_fdtd_sweep_plan plan;
    int most_steps;
    wm_buffer *rows[LISTS];
} wm_fdtd_backlog;

// `starts` is 0, and has one entry more than the arrays have rows.
static wm_status count_by_row(const wm_fdtd_layout *layout, const wm_buffer *list, uint64_t *addresses,
                              size_t rows, uint32_t *starts) {
    const size_t count = wm_buffer_count(list);
    WM_TRY(wm_buffer_read(list, 0, count, addresses));
    for (size_t point = 0, last = 0; point < count; point++) {
        const size_t row = wm_fdtd_row_of(layout, addresses[point]);
        if (row < last || row >= rows)
            return wm_fail("the listed points of a partition are not in the order of its rows");
        starts[(last = row) + 1]++;
    }
    for (size_t row = 0; row < rows; row++)
        starts[row + 1] += starts[row];
    return WM_OK;
}

static wm_status index_rows(wm_fdtd_part *part, const wm_buffer *list, wm_arena *arena, wm_buffer **index) {
    const size_t rows =
        part->layout->cell_values / (size_t)(part->layout->shape.cells.row * part->layout->lanes);
    uint64_t *addresses = NULL;
    uint32_t *starts = NULL;
    WM_TAKE(arena, addresses, wm_buffer_count(list));
    WM_TAKE(arena, starts, rows + 1);
    WM_TRY(count_by_row(part->layout, list, addresses, rows, starts));
    return wm_fdtd_upload(part, "points by row", WM_U32, rows + 1, starts, index);
}

static wm_status index_lists(wm_fdtd_part *part, wm_fdtd_backlog *backlog) {
    const wm_buffer *lists[LISTS] = {part->magnetic_currents.addresses, part->electric_currents.addresses,
                                     part->poles.addresses};
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++) {
        lists[RECORDER_LIST + kind] = part->recorders[kind].addresses;
        backlog->plan.sample_counts[kind] = (uint32_t)part->recorders[kind].count;
    }
    wm_arena arena = {0};
    wm_status status = WM_OK;
    for (int list = 0; status == WM_OK && list < LISTS; list++)
        status = lists[list] ? index_rows(part, lists[list], &arena, &backlog->rows[list]) : WM_OK;
    wm_arena_free(&arena);
    return status;
}

// Of the currents and poles.
static wm_status count_terms_before(const wm_fdtd_part *part, const wm_fdtd_backlog *backlog, int plane,
                                    double *terms) {
    const wm_buffer *const starts[] = {part->magnetic_currents.starts, part->electric_currents.starts,
                                       part->poles.starts};
    const wm_fdtd_strides *cells = &part->layout->shape.cells;
    const int64_t row = plane * (part->plan->grid.dimensions == 3 ? cells->plane / cells->row : 1);
    *terms = 0;
    for (int list = 0; list < RECORDER_LIST; list++)
        if (backlog->rows[list]) {
            uint32_t point = 0, term = 0;
            WM_TRY(wm_buffer_read(backlog->rows[list], (size_t)row, 1, &point));
            WM_TRY(wm_buffer_read(starts[list], point, 1, &term));
            *terms += term;
        }
    return WM_OK;
}

// A sweep leaves the poles of a thin metal to one thread, where a launch of their own shares them among all.
static wm_status judge_gain(const wm_fdtd_part *part, const wm_fdtd_backlog *backlog, bool *gains) {
    const int slabs = backlog->plan.slabs, planes = backlog->plan.sites.end[part->plan->grid.dimensions - 1];
    double most = 0, total = 0;
    for (int slab = 1; slab <= slabs; slab++) {
        const double before = total;
        WM_TRY(count_terms_before(part, backlog, (int)((int64_t)planes * slab / slabs), &total));
        most = WM_MAX(most, total - before);
    }
    const double saved = TERMS_SAVED_BY_SITE * (double)wm_fdtd_box_count(&backlog->plan.sites) / slabs +
                         TERMS_SAVED_IN_LAUNCHES;
    *gains = most - total / wm_device_describe(part->device)->compute_units <= saved;
    return WM_OK;
}

wm_status wm_fdtd_backlog_open(wm_fdtd_part *part) {
    const bool alone = part->plan->context.partitions->count == 1 && part->ghosts.wrapped == 0;
    const int wanted = part->tuning->steps;
    if (!wm_fdtd_sweeps(part->tuning) || !alone || part->kerr.count > 0 || wanted < 0)
        return WM_OK;
    const wm_fdtd_box all = wm_fdtd_all_sites(part->layout);
    wm_fdtd_backlog backlog = {
        .plan = wm_fdtd_sweep_over(part, &all, wanted > 0 ? wanted : WM_FDTD_MOST_SWEPT_STEPS)};
    backlog.most_steps = backlog.plan.steps;
    backlog.plan.steps = 0;
    backlog.plan.signal_count = (uint32_t)wm_fdtd_signal_count(part);
    WM_TRY(index_lists(part, &backlog));
    bool gains = false;
    WM_TRY(judge_gain(part, &backlog, &gains));
    if (gains || wanted > 0) {
        WM_TRY_MEMORY(part->backlog = malloc(sizeof backlog));
        *part->backlog = backlog;
    }
    return WM_OK;
}

wm_status wm_fdtd_backlog_add_step(const wm_fdtd_part *part, int row) {
    wm_fdtd_sweep_plan *plan = &part->backlog->plan;
    if (plan->steps == part->backlog->most_steps)
        WM_TRY(wm_fdtd_catch_up(part));
    if (plan->steps == 0)
        plan->first_signal = plan->signal_count * (uint32_t)row;
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++)
        plan->slots[kind][plan->steps] = -1;
    plan->steps++;
    return WM_OK;
}

bool wm_fdtd_backlog_add_sample(const wm_fdtd_part *part, int recorder, int row) {
    wm_fdtd_sweep_plan *plan = part->backlog ? &part->backlog->plan : NULL;
    if (!plan || plan->steps == 0)
        return false;
    plan->slots[recorder][plan->steps - 1] = row;
    return true;
}

wm_status wm_fdtd_catch_up(const wm_fdtd_part *part) {
    if (!part->backlog || part->backlog->plan.steps == 0)
        return WM_OK;
    const wm_fdtd_sweep_plan plan = part->backlog->plan;
    part->backlog->plan.steps = 0;
    wm_buffer *const *rows = part->backlog->rows;
    const wm_fdtd_recorder *traces = &part->recorders[WM_FDTD_TRACE_RECORDER],
                           *ports = &part->recorders[WM_FDTD_PORT_RECORDER];
    wm_argument arguments[] = {[2] = WM_FDTD_CURRENT_ARGUMENTS("magnetic_", &part->magnetic_currents),
                               WM_FDTD_CURRENT_ARGUMENTS("electric_", &part->electric_currents),
                               WM_BUFFER("signals", part->signals),
                               WM_FDTD_POLE_ARGUMENTS(&part->poles),
                               WM_BUFFER("trace_addresses", traces->addresses),
                               WM_BUFFER("trace_samples", traces->samples),
                               WM_BUFFER("port_addresses", ports->addresses),
                               WM_BUFFER("port_samples", ports->samples),
                               WM_BUFFER("magnetic_rows", rows[MAGNETIC_LIST]),
                               WM_BUFFER("electric_rows", rows[ELECTRIC_LIST]),
                               WM_BUFFER("pole_rows", rows[POLES_LIST]),
                               WM_BUFFER("trace_rows", rows[RECORDER_LIST + WM_FDTD_TRACE_RECORDER]),
                               WM_BUFFER("port_rows", rows[RECORDER_LIST + WM_FDTD_PORT_RECORDER])};
    return wm_fdtd_sweep_launch(part, "update_steps", &plan, arguments, WM_COUNT(arguments));
}
