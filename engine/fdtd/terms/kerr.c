// Kerr media, in which D = eps0 (permittivity + kerr |E|^2) E.
#include "engine/fdtd/terms/points.h"

// See mean_square in kernels/fdtd/terms/kerr.cl. Beyond a PEC at the high end the arrays hold the 0 that
// lies on it.
static uint16_t folds_at(const wm_fdtd_grid *grid, int component, const int index[3]) {
    unsigned folds = 0;
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const int half_cells = 2 * index[direction] + (direction == component);
        if (wm_fdtd_is_periodic(grid, direction))
            continue;
        folds |= (unsigned)(half_cells == (axis->mirrored ? axis->cells : 0)) << 2 * direction;
        folds |= (unsigned)(half_cells == 2 * axis->cells) << (2 * direction + 1);
    }
    return (uint16_t)folds;
}

static wm_status open_kerr(const wm_fdtd_term *term, wm_fdtd_subdomain *subdomain,
                           const wm_fdtd_raster *raster) {
    WM_TRY(wm_fdtd_points_open(term, subdomain, raster));
    wm_fdtd_points *points = &subdomain->points[term->slot];
    const wm_fdtd_box whole = wm_fdtd_all_points(&subdomain->plan->grid);
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    uint16_t *folds = NULL;
    WM_TAKE(&arena, folds, points->count);
    for (size_t point = 0; point < points->count; point++) {
        int index[3];
        wm_fdtd_box_index(&whole, points->ids[point] / 3, index);
        folds[point] = folds_at(&subdomain->plan->grid, (int)(points->ids[point] % 3), index);
    }
    return wm_fdtd_upload(subdomain, "Kerr folds", WM_U16, points->count, folds, &points->kinds);
}

// |E|^2 takes the other components from the neighbours, if the grid holds any.
static wm_status apply_kerr(const wm_fdtd_term *term, wm_fdtd_solver *solver) {
    WM_TRY(wm_fdtd_points_launch(term, solver, "add_kerr_states"));
    if (wm_fdtd_holds(solver->plan->grid.components, WM_EX)) {
        WM_TRY(wm_fdtd_solver_exchange(solver));
        WM_TRY(wm_fdtd_halo_finish(&solver->halo));
    }
    WM_TRY(wm_fdtd_points_launch(term, solver, "find_kerr_states"));
    return wm_fdtd_points_launch(term, solver, "take_kerr_states");
}

const wm_fdtd_term_type wm_fdtd_kerr = {
    .name = "kerr",
    .key = {.help = "the third-order susceptibility, in m^2/V^2; 0", .unit = "m^2/V^2", .field_power = 2},
    .kernels = "fdtd/terms/kerr.cl",
    .state_count = 1,
    .open = open_kerr,
    .apply = apply_kerr,
    .save = wm_fdtd_points_save};
