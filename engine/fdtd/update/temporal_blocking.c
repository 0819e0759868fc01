#include "engine/fdtd/update/temporal_blocking.h"

#include "engine/fdtd/update/currents.h"
#include "engine/fdtd/update/sweep.h"
#include "engine/fdtd/update/tiles.h"

#include <stdio.h>
#include <string.h>

// What temporal blocking saves in a step, as the time of so many listed entries: for each site, and in
// launches.
enum { ENTRIES_SAVED_BY_SITE = 3, ENTRIES_SAVED_IN_LAUNCHES = 4096 };
// The arguments of update_steps that do not belong to a term, and the longest name of one that does.
enum { FIXED_ARGUMENTS = 19, NAME_SIZE = 64 };

static wm_status index_rows(wm_fdtd_subdomain *subdomain, const wm_buffer *list, wm_buffer **index) {
    if (!list)
        return WM_OK;
    const wm_fdtd_layout *layout = subdomain->layout;
    const size_t rows = layout->cell_values / (size_t)layout->strides[1], count = wm_buffer_count(list);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    uint64_t *addresses = NULL;
    uint32_t *starts = NULL;
    WM_TAKE(&arena, addresses, count);
    WM_TAKE(&arena, starts, rows + 1);
    WM_TRY(wm_buffer_read(list, 0, count, addresses));
    for (size_t point = 0, last = 0; point < count; point++) {
        const size_t row = wm_fdtd_row_of(layout, addresses[point]);
        if (row < last || row >= rows)
            return wm_fail("the listed points of a partition are not in the order of its rows");
        starts[(last = row) + 1]++;
    }
    for (size_t row = 0; row < rows; row++)
        starts[row + 1] += starts[row];
    return wm_fdtd_upload(subdomain, "points by row", WM_U32, rows + 1, starts, index);
}

static wm_status index_lists(wm_fdtd_subdomain *subdomain) {
    for (wm_fdtd_currents *own = subdomain->currents; own < subdomain->currents + 2; own++)
        WM_TRY(index_rows(subdomain, own->addresses, &own->rows));
    for (wm_fdtd_points *own = subdomain->points; own < subdomain->points + subdomain->terms->count; own++)
        WM_TRY(index_rows(subdomain, own->addresses, &own->rows));
    for (wm_fdtd_recorded *own = subdomain->recorders; own < subdomain->recorders + WM_FDTD_RECORDERS; own++)
        WM_TRY(index_rows(subdomain, own->addresses, &own->rows));
    return WM_OK;
}

static wm_status add_entries_before(const wm_buffer *rows, const wm_buffer *starts, size_t row, double *sum) {
    uint32_t count = 0;
    WM_TRY(rows ? wm_buffer_read(rows, row, 1, &count) : WM_OK);
    WM_TRY(rows && starts ? wm_buffer_read(starts, count, 1, &count) : WM_OK);
    *sum += count;
    return WM_OK;
}

// A sweep leaves the points of a sheet to one thread, where a launch of their own shares them among all.
static wm_status judge_gain(const wm_fdtd_subdomain *subdomain, const wm_fdtd_sweep_plan *plan, bool *gains) {
    const wm_fdtd_strides *cells = &subdomain->layout->shape.cells;
    const int outer = subdomain->plan->grid.dimensions - 1;
    double most = 0, total = 0;
    for (int64_t slab = 1; slab <= plan->slabs; slab++) {
        const size_t row =
            plan->sites.end[outer] * slab / plan->slabs * (outer == 2 ? cells->plane / cells->row : 1);
        double before = 0;
        for (const wm_fdtd_currents *own = subdomain->currents; own < subdomain->currents + 2; own++)
            WM_TRY(add_entries_before(own->rows, own->starts, row, &before));
        for (int slot = 0; slot < subdomain->terms->count; slot++)
            WM_TRY(add_entries_before(subdomain->points[slot].rows, NULL, row, &before));
        most = WM_MAX(most, before - total);
        total = before;
    }
    const double saved = ENTRIES_SAVED_BY_SITE * (double)wm_fdtd_box_count(&plan->sites) / plan->slabs +
                         ENTRIES_SAVED_IN_LAUNCHES;
    *gains = most - total / wm_device_describe(subdomain->device)->compute_units <= saved;
    return WM_OK;
}

wm_status wm_fdtd_blocking_open(wm_fdtd_subdomain *subdomain, int *most_steps) {
    *most_steps = 0;
    const int wanted = subdomain->tuning->steps;
    if (subdomain->tuning->tiled)
        return wm_fdtd_tiles_open(subdomain, most_steps);
    bool allowed = !subdomain->poles.is_crowded;
    WM_FOR_EACH_TERM(term, subdomain->terms) {
        allowed &= !term->acts || term->type->in_sweeps || term->type->in_update;
    }
    if (!allowed || !wm_fdtd_sweeps(subdomain->tuning) || wanted < 0)
        return WM_OK;
    WM_TRY(index_lists(subdomain));
    const wm_fdtd_box all = wm_fdtd_all_sites(subdomain->layout);
    const wm_fdtd_sweep_plan plan =
        wm_fdtd_sweep_over(subdomain, &all, wanted > 0 ? wanted : WM_FDTD_MOST_BLOCK_STEPS);
    bool gains = false;
    WM_TRY(judge_gain(subdomain, &plan, &gains));
    *most_steps = gains || wanted > 0 ? plan.block.steps : 0;
    return WM_OK;
}

static wm_status launch(const wm_fdtd_subdomain *subdomain, const wm_fdtd_sweep_plan *plan) {
    const wm_fdtd_currents *magnetic = &subdomain->currents[0], *electric = &subdomain->currents[1];
    const wm_fdtd_recorded *monitors = &subdomain->recorders[WM_FDTD_MONITOR_RECORDER],
                           *ports = &subdomain->recorders[WM_FDTD_PORT_RECORDER];
    wm_argument arguments[FIXED_ARGUMENTS + WM_MOST_MATERIAL_TERMS * WM_FDTD_TERM_ARGUMENTS] = {
        [2] = WM_BUFFER("signals", subdomain->signals),
        WM_FDTD_CURRENT_ARGUMENTS("magnetic_", magnetic),
        WM_BUFFER("magnetic_rows", magnetic->rows),
        WM_FDTD_CURRENT_ARGUMENTS("electric_", electric),
        WM_BUFFER("electric_rows", electric->rows),
        WM_BUFFER("monitor_addresses", monitors->addresses),
        WM_BUFFER("monitor_samples", monitors->samples),
        WM_BUFFER("monitor_rows", monitors->rows),
        WM_BUFFER("port_addresses", ports->addresses),
        WM_BUFFER("port_samples", ports->samples),
        WM_BUFFER("port_rows", ports->rows)};
    char names[WM_COUNT(arguments)][NAME_SIZE];
    size_t count = FIXED_ARGUMENTS;
    WM_FOR_EACH_TERM(term, subdomain->terms) {
        if (!term->type->in_sweeps && !term->type->in_update)
            continue;
        wm_fdtd_term_arguments(subdomain, term, arguments + count);
        for (const size_t end = count + WM_FDTD_TERM_ARGUMENTS; count < end; count++) {
            snprintf(names[count], NAME_SIZE, "%s_%s", term->type->name, arguments[count].name);
            arguments[count].name = names[count];
        }
    }
    return wm_fdtd_sweep_launch(subdomain, "update_steps", plan, arguments, count);
}

static wm_fdtd_block_plan plan_block(const wm_fdtd_subdomain *subdomain, int first, int steps) {
    const uint32_t signals = (uint32_t)wm_fdtd_signal_count(subdomain);
    wm_fdtd_block_plan plan = {
        .steps = steps, .first_signal = signals * (uint32_t)first, .signal_count = signals};
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++) {
        plan.sample_counts[kind] = (uint32_t)subdomain->recorders[kind].count;
        for (int step = 0; step < steps; step++)
            plan.slots[kind][step] = subdomain->recorders[kind].wanted[first + step] - 1;
    }
    return plan;
}

wm_status wm_fdtd_blocking_begin(wm_fdtd_subdomain *subdomain, int first, int steps) {
    const wm_fdtd_block_plan block = plan_block(subdomain, first, steps);
    return subdomain->tuning->tiled ? wm_fdtd_tiles_interior(subdomain, &block) : WM_OK;
}

wm_status wm_fdtd_blocking_finish(wm_fdtd_subdomain *subdomain, int first, int steps) {
    const wm_fdtd_block_plan block = plan_block(subdomain, first, steps);
    for (int kind = 0; kind < WM_FDTD_RECORDERS; kind++)
        memset(subdomain->recorders[kind].wanted + first, 0, (size_t)steps * sizeof(int));
    if (subdomain->tuning->tiled)
        return wm_fdtd_tiles_border(subdomain, &block);
    const wm_fdtd_box all = wm_fdtd_all_sites(subdomain->layout);
    wm_fdtd_sweep_plan plan = wm_fdtd_sweep_over(subdomain, &all, steps);
    plan.block = block;
    return launch(subdomain, &plan);
}
