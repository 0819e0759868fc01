#include "engine/fdtd/update/kerr.h"

#include "engine/fdtd/grid/mirror.h"
#include "engine/fdtd/materials/response.h"

#include <math.h>
#include <stdlib.h>

typedef struct point_lists {
    wm_fdtd_addresses addresses, ids;
    WM_LIST(uint8_t) folds;
    wm_numbers strengths;
} point_lists;

double wm_fdtd_largest_kerr(const wm_fdtd_geometry *geometry) {
    double largest = 0;
    for (int material = 0; material < geometry->material_count; material++)
        largest = fmax(largest, geometry->materials[material].optics->kerr);
    return largest;
}

wm_status wm_fdtd_kerr_check(const wm_fdtd_geometry *geometry, const wm_fdtd_case *fdtd) {
    for (int material = 0; fdtd->bloch.given && material < geometry->material_count; material++)
        if (geometry->materials[material].optics->kerr > 0)
            return wm_refuse_at(
                fdtd->bloch.where,
                "'bloch' needs linear materials, but '%s' has 'kerr'; use a domain of several "
                "periods instead",
                geometry->materials[material].optics->name);
    return WM_OK;
}

// See mean_square in kernels/fdtd/update/kerr.cl. Beyond a PEC at the high end the arrays hold the 0 that
// lies on it.
static uint8_t folds_at(const wm_fdtd_grid *grid, int component, const int index[3]) {
    unsigned folds = 0;
    for (int direction = 0; direction < wm_fdtd_axis_count(grid->dimensions); direction++) {
        const wm_fdtd_axis *axis = &grid->axes[direction];
        const int half_cells = 2 * index[direction] + (direction == component);
        if (wm_fdtd_is_periodic(grid, direction))
            continue;
        folds |= (unsigned)(half_cells == (axis->mirrored ? axis->cells : 0)) << 2 * direction;
        folds |= (unsigned)(half_cells == 2 * axis->cells) << (2 * direction + 1);
    }
    return (uint8_t)folds;
}

static bool holds_kerr(const wm_fdtd_geometry *geometry, const wm_fdtd_overlay *overlay) {
    bool found = wm_fdtd_optics_of(geometry, overlay->base)->kerr > 0;
    for (int index = 0; index < overlay->count; index++)
        found |= wm_fdtd_optics_of(geometry, overlay->cutting[index])->kerr > 0;
    return found;
}

static wm_status list_cell(const wm_fdtd_subdomain *subdomain, const wm_fdtd_overlay *overlay, int *scratch,
                           const int index[3], point_lists *lists) {
    const wm_fdtd_geometry *geometry = subdomain->geometry;
    const wm_fdtd_grid *grid = geometry->grid;
    const wm_fdtd_box whole = {.end = {grid->axes[0].points, grid->axes[1].points, grid->axes[2].points}};
    for (int component = WM_EX; component <= WM_EZ; component++) {
        if (!wm_fdtd_holds(grid->components, component) || !wm_fdtd_evolves(grid, component, index))
            continue;
        wm_fdtd_average average;
        wm_fdtd_response response;
        wm_fdtd_average_cell(geometry, overlay, scratch, component, index, &average);
        wm_fdtd_respond(geometry, &average, component, &response);
        double strength = 0;
        for (int slot = 0; slot < average.count; slot++)
            strength += response.curl_weight * response.shares[slot] *
                        geometry->materials[average.materials[slot]].optics->kerr;
        if (strength == 0)
            continue;
        WM_APPEND(&lists->addresses, wm_fdtd_address(subdomain->layout, component, index));
        WM_APPEND(&lists->ids, wm_fdtd_box_place(&whole, index) * 3 + (unsigned)component);
        WM_APPEND(&lists->folds, folds_at(grid, component, index));
        WM_APPEND(&lists->strengths, strength / subdomain->kerr.largest);
    }
    return WM_OK;
}

static wm_status list_row(const wm_fdtd_subdomain *subdomain, const wm_fdtd_box *row, int *scratch,
                          point_lists *lists) {
    const wm_fdtd_geometry *geometry = subdomain->geometry;
    wm_fdtd_overlay wide = {.cutting = scratch};
    wm_fdtd_narrow_to_box(geometry, &geometry->everywhere, row, &wide);
    wm_fdtd_box cell = *row;
    for (const bool any = holds_kerr(geometry, &wide); any && cell.first[0] < row->end[0]; cell.first[0]++) {
        wm_fdtd_overlay narrow = {.cutting = scratch + wide.count};
        cell.end[0] = cell.first[0] + 1;
        wm_fdtd_narrow_to_box(geometry, &wide, &cell, &narrow);
        if (holds_kerr(geometry, &narrow))
            WM_TRY(list_cell(subdomain, &narrow, narrow.cutting + narrow.count, cell.first, lists));
    }
    return WM_OK;
}

static wm_status place_points(wm_fdtd_subdomain *subdomain, wm_arena *arena, point_lists *lists) {
    int *scratch = NULL, narrow = 0;
    WM_TAKE(arena, scratch, 3 * (size_t)subdomain->geometry->everywhere.count);
    wm_fdtd_box starts = subdomain->layout->own;
    starts.end[0] = starts.first[0] + 1;
    WM_FOR_EACH_INDEX(start, starts) {
        const wm_fdtd_box row = {{start[0], start[1], start[2]},
                                 {subdomain->layout->own.end[0], start[1] + 1, start[2] + 1}};
        WM_TRY(list_row(subdomain, &row, scratch, lists));
    }
    wm_fdtd_kerr *kerr = &subdomain->kerr;
    const wm_type precision = subdomain->plan->grid.precision;
    kerr->count = lists->ids.count;
    WM_TRY(wm_narrow_to_int(kerr->count, "the number of a partition's points in Kerr media", &narrow));
    WM_TRY(wm_fdtd_upload(subdomain, "Kerr addresses", WM_U64, kerr->count, lists->addresses.items,
                          &kerr->addresses));
    WM_TRY(wm_fdtd_upload(subdomain, "Kerr folds", WM_U8, kerr->count, lists->folds.items, &kerr->folds));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "Kerr strengths", kerr->count, lists->strengths.items,
                                &kerr->strengths));
    WM_TRY(wm_fdtd_upload(subdomain, "Kerr states", precision, kerr->count, NULL, &kerr->states));
    // The poles' currents are taken before the correction, so advance_poles must not take them again.
    kerr->pole_weights = subdomain->poles.curl_weights;
    return wm_fdtd_upload(subdomain, "no pole weights", precision, subdomain->poles.count, NULL,
                          &subdomain->poles.curl_weights);
}

wm_status wm_fdtd_kerr_place(wm_fdtd_subdomain *subdomain) {
    subdomain->kerr.largest = wm_fdtd_largest_kerr(subdomain->geometry);
    if (subdomain->kerr.largest == 0)
        return WM_OK;
    point_lists lists = {0};
    wm_arena arena = {0};
    const wm_status status = place_points(subdomain, &arena, &lists);
    subdomain->kerr.ids = lists.ids.items;
    free(lists.addresses.items);
    free(lists.folds.items);
    free(lists.strengths.items);
    wm_arena_free(&arena);
    return status;
}

static wm_status add_states(const wm_fdtd_subdomain *subdomain, double factor) {
    const wm_fdtd_kerr *kerr = &subdomain->kerr;
    return WM_FDTD_LAUNCH(subdomain, "add_kerr_states", wm_range_of(kerr->count),
                          WM_BUFFER("addresses", kerr->addresses), WM_BUFFER("states", kerr->states),
                          WM_REAL("factor", factor), WM_UNSIGNED("count", kerr->count));
}

wm_status wm_fdtd_kerr_prepare(const wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_poles *poles = &subdomain->poles;
    WM_TRY(WM_FDTD_LAUNCH(subdomain, "take_pole_currents", wm_range_of(poles->count),
                          WM_BUFFER("addresses", poles->addresses), WM_BUFFER("starts", poles->starts),
                          WM_BUFFER("curl_weights", subdomain->kerr.pole_weights),
                          WM_BUFFER("states", poles->states), WM_UNSIGNED("count", poles->count)));
    return add_states(subdomain, 1);
}

wm_status wm_fdtd_kerr_solve(const wm_fdtd_subdomain *subdomain) {
    const wm_fdtd_kerr *kerr = &subdomain->kerr;
    const wm_fdtd_strides *cells = &subdomain->layout->shape.cells;
    const int64_t strides[4] = {
        1, cells->row * subdomain->layout->lanes,
        subdomain->plan->grid.dimensions == 3 ? cells->plane * subdomain->layout->lanes : 0};
    const double unit = subdomain->plan->field_unit;
    WM_TRY(WM_FDTD_LAUNCH(
        subdomain, "find_kerr_states", wm_range_of(kerr->count), WM_BUFFER("addresses", kerr->addresses),
        WM_BUFFER("folds", kerr->folds), WM_BUFFER("strengths", kerr->strengths),
        WM_REAL("scale", kerr->largest * unit * unit), WM_VALUE("strides", strides, sizeof strides),
        WM_BUFFER("states", kerr->states), WM_UNSIGNED("count", kerr->count)));
    return add_states(subdomain, -1);
}
