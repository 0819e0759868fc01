#include "engine/fdtd/terms/points.h"

#include "engine/fdtd/grid/mirror.h"
#include "engine/fdtd/materials/sampler.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

typedef struct listing {
    const wm_fdtd_term *term;
    const wm_fdtd_layout *layout;
    const wm_fdtd_geometry *geometry;
    wm_fdtd_addresses addresses, ids;
    wm_numbers weights;
} listing;

static void release(listing *list) {
    free(list->addresses.items);
    free(list->ids.items);
    free(list->weights.items);
}

static bool holds_term(const listing *list, const wm_fdtd_overlay *overlay) {
    bool found = wm_fdtd_optics_of(list->geometry, overlay->base)->coefficients[list->term->slot] != 0;
    for (int index = 0; index < overlay->count; index++)
        found |=
            wm_fdtd_optics_of(list->geometry, overlay->cutting[index])->coefficients[list->term->slot] != 0;
    return found;
}

static wm_status list_cell(listing *list, const wm_fdtd_overlay *overlay, const int index[3]) {
    const wm_fdtd_geometry *geometry = list->geometry;
    const wm_fdtd_grid *grid = geometry->grid;
    const wm_fdtd_box whole = wm_fdtd_all_points(grid);
    wm_fdtd_sampler sampler = {.geometry = geometry, .overlay = *overlay};
    WM_FOR_COMPONENTS (component, grid->components & WM_FDTD_ELECTRIC_MASK) {
        if (!wm_fdtd_evolves(grid, component, index))
            continue;
        wm_fdtd_sampler_visit(&sampler, component, index);
        double weight = 0;
        for (int slot = 0; slot < sampler.average.count; slot++)
            weight +=
                sampler.response.curl_weight * sampler.response.shares[slot] *
                geometry->materials[sampler.average.materials[slot]].optics->coefficients[list->term->slot];
        if (weight == 0)
            continue;
        WM_APPEND(&list->addresses, wm_fdtd_address(list->layout, component, index));
        WM_APPEND(&list->ids, wm_fdtd_box_place(&whole, index) * 3 + (unsigned)component);
        WM_APPEND(&list->weights, weight / list->term->largest);
    }
    return WM_OK;
}

static wm_status list_row(listing *list, const wm_fdtd_box *row, int *solids) {
    wm_fdtd_overlay wide = {.cutting = solids};
    wm_fdtd_narrow_to_box(list->geometry, &list->geometry->everywhere, row, &wide);
    wm_fdtd_box cell = *row;
    for (const bool any = holds_term(list, &wide); any && cell.first[0] < row->end[0]; cell.first[0]++) {
        wm_fdtd_overlay narrow = {.cutting = solids + wide.count};
        cell.end[0] = cell.first[0] + 1;
        wm_fdtd_narrow_to_box(list->geometry, &wide, &cell, &narrow);
        if (holds_term(list, &narrow))
            WM_TRY(list_cell(list, &narrow, cell.first));
    }
    return WM_OK;
}

wm_status wm_fdtd_points_open(const wm_fdtd_term *term, wm_fdtd_subdomain *subdomain,
                              const wm_fdtd_raster *raster) {
    (void)raster;
    // Up to the square, a coefficient that underflows has no effect at any field that a float is used for.
    const wm_fdtd_plan *plan = subdomain->plan;
    const int power = term->type->key.field_power;
    if (power > 2 && plan->context.description->precision == WM_F32 &&
        term->largest * pow(plan->field_unit, power) < FLT_MIN)
        return wm_refuse("'%s' is too small for single precision; set 'precision: double'", term->type->name);
    int *solids = NULL, narrow = 0;
    WM_SCOPED(wm_arena_free) wm_arena scratch = {0};
    WM_SCOPED(release)
    listing list = {.term = term, .layout = subdomain->layout, .geometry = subdomain->geometry};
    WM_TAKE(&scratch, solids, 3 * (size_t)list.geometry->everywhere.count);
    wm_fdtd_box starts = list.layout->own;
    starts.end[0] = starts.first[0] + 1;
    WM_FOR_EACH_INDEX(start, starts) {
        const wm_fdtd_box row = {{start[0], start[1], start[2]},
                                 {list.layout->own.end[0], start[1] + 1, start[2] + 1}};
        WM_TRY(list_row(&list, &row, solids));
    }
    wm_fdtd_points *points = &subdomain->points[term->slot];
    const size_t count = points->count = list.ids.count;
    points->ids = list.ids.items;
    list.ids.items = NULL;
    WM_TRY(wm_narrow_to_int(count, "the number of a partition's points in nonlinear media", &narrow));
    WM_TRY(
        wm_fdtd_upload(subdomain, "term addresses", WM_U64, count, list.addresses.items, &points->addresses));
    WM_TRY(wm_fdtd_upload_reals(subdomain, "term weights", count, list.weights.items, &points->weights));
    return wm_fdtd_upload_reals(subdomain, "term states", count * term->type->state_count, NULL,
                                &points->states);
}

wm_status wm_fdtd_points_launch(const wm_fdtd_term *term, const wm_fdtd_solver *solver, const char *kernel) {
    WM_FOR_EACH_SUBDOMAIN(subdomain, solver) {
        wm_argument arguments[WM_FDTD_TERM_ARGUMENTS];
        wm_fdtd_term_arguments(subdomain, term, arguments);
        WM_TRY(wm_fdtd_launch(subdomain, kernel, wm_range_of(subdomain->points[term->slot].count), arguments,
                              WM_COUNT(arguments)));
    }
    return WM_OK;
}

wm_status wm_fdtd_points_apply(const wm_fdtd_term *term, wm_fdtd_solver *solver) {
    return wm_fdtd_points_launch(term, solver, term->type->name);
}
