#include "engine/fdtd/monitors/energy.h"

#include "engine/util/exact_sum.h"

// Each work item ends with a few atomic additions, so it should have many sites.
enum { GROUP_WIDTH = 32, GROUP_ROWS = 4, SITES_PER_ITEM = 32, MOST_ITEMS = 1 << 16 };

// The length that counts, in the axis's narrowest cells. A kept value stands for its mirror image too.
static double length_in(const wm_fdtd_grid *grid, int component, int direction, int index,
                        const wm_fdtd_span *span) {
    const wm_fdtd_axis *axis = &grid->axes[direction];
    const double low = span->low[direction], high = span->high[direction];
    const int image = axis->cells - index - (wm_fdtd_stagger(grid, component, direction) > 0);
    double share = wm_fdtd_weight(grid, component, direction, index, low, high);
    if (axis->mirrored && image < index)
        share += wm_fdtd_weight(grid, component, direction, image, low, high);
    return share * (wm_fdtd_cell_width(grid, component, direction, index) / axis->spacing);
}

static wm_status open_subdomain(wm_fdtd_subdomain *subdomain, const wm_fdtd_span *span, wm_arena *arena,
                                struct wm_fdtd_meter_subdomain *own) {
    const wm_fdtd_grid *grid = &subdomain->plan->grid;
    const wm_fdtd_layout *layout = subdomain->layout;
    const size_t length = (size_t)layout->shape.profile_length;
    double *weights = NULL;
    WM_TAKE(arena, weights, 2 * length);
    own->sites.end[2] = grid->dimensions == 2;
    for (int axis = 0; axis < grid->dimensions; axis++)
        for (int index = layout->own.first[axis]; index < layout->own.end[axis]; index++) {
            double *on_node = &weights[wm_fdtd_profile_offset(layout, axis, index)],
                   *between = on_node + length;
            *on_node = length_in(grid, WM_HX + axis, axis, index, span);
            *between = length_in(grid, WM_EX + axis, axis, index, span);
            const int site = (index - layout->offset[axis]) / (axis == 0 ? layout->lanes : 1);
            if (*on_node + *between > 0) {
                own->sites.first[axis] = own->sites.end[axis] == 0 ? site : own->sites.first[axis];
                own->sites.end[axis] = site + 1;
            }
        }
    return wm_fdtd_upload_reals(subdomain, "energy weights", 2 * length, weights, &own->weights);
}

wm_status wm_fdtd_meter_open(const wm_fdtd_solver *solver, const wm_fdtd_span *span, int rows,
                             wm_arena *arena, wm_fdtd_meter *meter) {
    meter->solver = solver;
    WM_TAKE(arena, meter->subdomains, solver->subdomain_count);
    WM_TAKE(arena, meter->sums, solver->subdomain_count);
    for (int local = 0; local < solver->subdomain_count; local++) {
        WM_TRY(open_subdomain(&solver->subdomains[local], span, arena, &meter->subdomains[local]));
        WM_TRY(wm_fdtd_upload(&solver->subdomains[local], "energy sums", WM_U64,
                              (size_t)rows * WM_EXACT_SUM_WORDS, NULL, &meter->sums[local]));
    }
    return WM_OK;
}

static wm_range range_over(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *sites) {
    const size_t count = wm_fdtd_box_count(sites), rows = (size_t)(sites->end[1] - sites->first[1]);
    if (count == 0)
        return (wm_range){0};
    if (subdomain->tuning->whole_rows)
        return (wm_range){{1, WM_MIN(rows, subdomain->plan->grid.dimensions == 2 ? GROUP_WIDTH : 1),
                           (size_t)(sites->end[2] - sites->first[2])},
                          {1, 1, 1}};
    const size_t width = wm_round_up((size_t)(sites->end[0] - sites->first[0]), GROUP_WIDTH);
    const size_t lines = wm_divide_up(WM_MIN(count / SITES_PER_ITEM + 1, MOST_ITEMS), width);
    return (wm_range){{width, WM_MIN(lines, rows), wm_divide_up(lines, rows)}, {GROUP_WIDTH, GROUP_ROWS, 1}};
}

static wm_status queue_sum(const wm_fdtd_meter *meter, int local, const char *kernel, int row,
                           bool conserved) {
    const wm_fdtd_subdomain *subdomain = &meter->solver->subdomains[local];
    const struct wm_fdtd_meter_subdomain *own = &meter->subdomains[local];
    return WM_FDTD_LAUNCH(subdomain, kernel, range_over(subdomain, &own->sites),
                          WM_VALUE("sites", &own->sites, sizeof own->sites),
                          WM_BUFFER("weights", own->weights), WM_REAL("coupling", conserved),
                          WM_BUFFER("sums", meter->sums[local]), WM_UNSIGNED("row", row));
}

wm_status wm_fdtd_meter_queue(const wm_fdtd_meter *meter, int row, int term_row, bool conserved) {
    for (int local = 0; local < meter->solver->subdomain_count; local++) {
        WM_TRY(queue_sum(meter, local, "sum_energy", row, conserved));
        WM_FOR_EACH_TERM(term, &meter->solver->terms) {
            WM_TRY(term->acts && term->type->energy
                       ? queue_sum(meter, local, term->type->energy, term_row, conserved)
                       : WM_OK);
        }
    }
    return WM_OK;
}

wm_status wm_fdtd_total(wm_ranks *ranks, wm_buffer *const *sums, int buffer_count, size_t count,
                        double *totals) {
    const size_t words = count * WM_EXACT_SUM_WORDS;
    wm_exact_sum all[WM_FDTD_BATCH_STEPS] = {0}, own[WM_FDTD_BATCH_STEPS];
    for (int buffer = 0; buffer < buffer_count; buffer++) {
        WM_TRY(wm_buffer_read(sums[buffer], 0, words, own));
        WM_TRY(wm_buffer_zero(sums[buffer], 0, words));
        for (size_t index = 0; index < count; index++)
            wm_exact_sum_merge(&all[index], &own[index]);
    }
    WM_TRY(wm_ranks_reduce(ranks, all, words, WM_I64, WM_SUM));
    for (size_t index = 0; index < count; index++)
        totals[index] = wm_exact_sum_value(&all[index]);
    return WM_OK;
}

wm_status wm_fdtd_meter_collect(const wm_fdtd_meter *meter, int rows, double *energies) {
    const wm_fdtd_plan *plan = meter->solver->plan;
    const double volume =
        plan->grid.axes[0].spacing * plan->grid.axes[1].spacing * plan->grid.axes[2].spacing;
    WM_TRY(wm_fdtd_total(plan->context.partitions->ranks, meter->sums, meter->solver->subdomain_count, rows,
                         energies));
    for (int row = 0; row < rows; row++)
        energies[row] =
            energies[row] * WM_VACUUM_PERMITTIVITY / 2 * volume * plan->field_unit * plan->field_unit;
    return WM_OK;
}
