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

static wm_status index_rows(wm_fdtd_subdomain *subdomain, const wm_buffer *list, wm_arena *arena,
                            wm_buffer **index) {
    const size_t rows = subdomain->layout->cell_values /
                        (size_t)(subdomain->layout->shape.cells.row * subdomain->layout->lanes);
    uint64_t *addresses = NULL;
    uint32_t *starts = NULL;
    WM_TAKE(arena, addresses, wm_buffer_count(list));
    WM_TAKE(arena, starts, rows + 1);
    WM_TRY(count_by_row(subdomain->layout, list, addresses, rows, starts));
    return wm_fdtd_upload(subdomain, "points by row", WM_U32, rows + 1, starts, index);
}

static wm_status index_lists(wm_fdtd_subdomain *subdomain, wm_fdtd_backlog *backlog) {
    const wm_buffer *lists[LISTS] = {subdomain->magnetic_currents.addresses,
                                     subdomain->electric_currents.addresses, subdomain->poles.addresses};
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++) {
        lists[RECORDER_LIST + kind] = subdomain->recorders[kind].addresses;
        backlog->plan.sample_counts[kind] = (uint32_t)subdomain->recorders[kind].count;
    }
    wm_arena arena = {0};
    wm_status status = WM_OK;
    for (int list = 0; status == WM_OK && list < LISTS; list++)
        status = lists[list] ? index_rows(subdomain, lists[list], &arena, &backlog->rows[list]) : WM_OK;
    wm_arena_free(&arena);
    return status;
}

// Of the currents and poles.
static wm_status count_terms_before(const wm_fdtd_subdomain *subdomain, const wm_fdtd_backlog *backlog,
                                    int plane, double *terms) {
    const wm_buffer *const starts[] = {subdomain->magnetic_currents.starts,
                                       subdomain->electric_currents.starts, subdomain->poles.starts};
    const wm_fdtd_strides *cells = &subdomain->layout->shape.cells;
    const int64_t row = plane * (subdomain->plan->grid.dimensions == 3 ? cells->plane / cells->row : 1);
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
static wm_status judge_gain(const wm_fdtd_subdomain *subdomain, const wm_fdtd_backlog *backlog, bool *gains) {
    const int slabs = backlog->plan.slabs,
              planes = backlog->plan.sites.end[subdomain->plan->grid.dimensions - 1];
    double most = 0, total = 0;
    for (int slab = 1; slab <= slabs; slab++) {
        const double before = total;
        WM_TRY(count_terms_before(subdomain, backlog, (int)((int64_t)planes * slab / slabs), &total));
        most = WM_MAX(most, total - before);
    }
    const double saved = TERMS_SAVED_BY_SITE * (double)wm_fdtd_box_count(&backlog->plan.sites) / slabs +
                         TERMS_SAVED_IN_LAUNCHES;
    *gains = most - total / wm_device_describe(subdomain->device)->compute_units <= saved;
    return WM_OK;
}

wm_status wm_fdtd_backlog_open(wm_fdtd_subdomain *subdomain) {
    const bool alone = subdomain->plan->context.partitions->count == 1 && subdomain->ghosts.wrapped == 0;
    const int wanted = subdomain->tuning->steps;
    if (!wm_fdtd_sweeps(subdomain->tuning) || !alone || subdomain->kerr.count > 0 || wanted < 0)
        return WM_OK;
    const wm_fdtd_box all = wm_fdtd_all_sites(subdomain->layout);
    wm_fdtd_backlog backlog = {
        .plan = wm_fdtd_sweep_over(subdomain, &all, wanted > 0 ? wanted : WM_FDTD_MOST_SWEPT_STEPS)};
    backlog.most_steps = backlog.plan.steps;
    backlog.plan.steps = 0;
    backlog.plan.signal_count = (uint32_t)wm_fdtd_signal_count(subdomain);
    WM_TRY(index_lists(subdomain, &backlog));
    bool gains = false;
    WM_TRY(judge_gain(subdomain, &backlog, &gains));
    if (gains || wanted > 0) {
        WM_TRY_MEMORY(subdomain->backlog = malloc(sizeof backlog));
        *subdomain->backlog = backlog;
    }
    return WM_OK;
}

wm_status wm_fdtd_backlog_add_step(const wm_fdtd_subdomain *subdomain, int row) {
    wm_fdtd_sweep_plan *plan = &subdomain->backlog->plan;
    if (plan->steps == subdomain->backlog->most_steps)
        WM_TRY(wm_fdtd_catch_up(subdomain));
    if (plan->steps == 0)
        plan->first_signal = plan->signal_count * (uint32_t)row;
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++)
        plan->slots[kind][plan->steps] = -1;
    plan->steps++;
    return WM_OK;
}

bool wm_fdtd_backlog_add_sample(const wm_fdtd_subdomain *subdomain, int recorder, int row) {
    wm_fdtd_sweep_plan *plan = subdomain->backlog ? &subdomain->backlog->plan : NULL;
    if (!plan || plan->steps == 0)
        return false;
    plan->slots[recorder][plan->steps - 1] = row;
    return true;
}

wm_status wm_fdtd_catch_up(const wm_fdtd_subdomain *subdomain) {
    if (!subdomain->backlog || subdomain->backlog->plan.steps == 0)
        return WM_OK;
    const wm_fdtd_sweep_plan plan = subdomain->backlog->plan;
    subdomain->backlog->plan.steps = 0;
    wm_buffer *const *rows = subdomain->backlog->rows;
    const wm_fdtd_recorder *monitors = &subdomain->recorders[WM_FDTD_MONITOR_RECORDER],
                           *ports = &subdomain->recorders[WM_FDTD_PORT_RECORDER];
    wm_argument arguments[] = {[2] = WM_FDTD_CURRENT_ARGUMENTS("magnetic_", &subdomain->magnetic_currents),
                               WM_FDTD_CURRENT_ARGUMENTS("electric_", &subdomain->electric_currents),
                               WM_BUFFER("signals", subdomain->signals),
                               WM_FDTD_POLE_ARGUMENTS(&subdomain->poles),
                               WM_BUFFER("monitor_addresses", monitors->addresses),
                               WM_BUFFER("monitor_samples", monitors->samples),
                               WM_BUFFER("port_addresses", ports->addresses),
                               WM_BUFFER("port_samples", ports->samples),
                               WM_BUFFER("magnetic_rows", rows[MAGNETIC_LIST]),
                               WM_BUFFER("electric_rows", rows[ELECTRIC_LIST]),
                               WM_BUFFER("pole_rows", rows[POLES_LIST]),
                               WM_BUFFER("monitor_rows", rows[RECORDER_LIST + WM_FDTD_MONITOR_RECORDER]),
                               WM_BUFFER("port_rows", rows[RECORDER_LIST + WM_FDTD_PORT_RECORDER])};
    return wm_fdtd_sweep_launch(subdomain, "update_steps", &plan, arguments, WM_COUNT(arguments));
}
