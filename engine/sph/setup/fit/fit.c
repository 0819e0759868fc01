#include "engine/geometry/chord.h"
#include "engine/sph/setup/fit/stages.h"

#include <stdlib.h>

static bool holds(const wm_shape *shape, const double point[3]) {
    const wm_bounds spot = wm_bounds_of(point, point), bounds = wm_shape_bounds(shape);
    return wm_bounds_meet(&spot, &bounds) && wm_shape_contains(shape, point);
}

int32_t wm_sph_body_at(const wm_sph_case *sph, const double point[3]) {
    int32_t body = (int32_t)sph->body_count - 1;
    while (body >= 0 && !holds(&sph->bodies[body].shape, point))
        body--;
    return body;
}

int32_t wm_sph_fluid_at(const wm_sph_case *sph, const double point[3]) {
    int32_t fluid = (int32_t)sph->fluid_count - 1;
    while (fluid >= 0 && (sph->fluids[fluid].is_inlet || sph->fluids[fluid].particles ||
                          !holds(&sph->fluids[fluid].shape, point)))
        fluid--;
    return fluid;
}

bool wm_sph_is_blocked(const wm_sph_case *sph, const double start[3], const double end[3]) {
    for (size_t body = 0; body < sph->body_count; body++)
        if (wm_shape_blocks(&sph->bodies[body].shape, start, end))
            return true;
    return false;
}

bool wm_sph_facet_is_wet(const wm_sph_fit *fit, const wm_sph_facet *facet) {
    double before[3];
    for (int axis = 0; axis < 3; axis++)
        before[axis] = facet->centre[axis] + 0.5 * fit->lattice.spacing * facet->normal[axis];
    return wm_sph_fluid_at(fit->description->sph, before) != WM_SPH_NOTHING &&
           wm_sph_body_at(fit->description->sph, before) == WM_SPH_NOTHING;
}

const wm_sph_packed_cell *wm_sph_packed_at(const wm_sph_fit *fit, const int64_t index[3]) {
    const int32_t found = fit->packed.count == 0
                              ? -1
                              : wm_index_map_find(&fit->packed_map, wm_sph_cell_key(&fit->lattice, index));
    return found < 0 ? NULL : &fit->packed.items[found];
}

wm_status wm_sph_fit_make(const wm_case *description, const wm_sph_lattice *lattice, wm_sph_fit *fit) {
    const size_t count = description->sph->body_count;
    *fit = (wm_sph_fit){.description = description, .lattice = *lattice};
    if (count == 0)
        return WM_OK;
    WM_TRY_MEMORY(fit->bodies = calloc(count, sizeof *fit->bodies));
    for (size_t body = 0; body < count; body++)
        fit->bodies[body].bounds = WM_NO_BOUNDS;
    WM_TRY(wm_sph_cut_cells(fit, true));
    wm_sph_close_gaps(fit);
    WM_TRY(wm_sph_place_walls(fit));
    for (size_t facet = 0; facet < fit->facets.count; facet++)
        if (wm_sph_facet_is_wet(fit, &fit->facets.items[facet])) {
            WM_TRY(wm_sph_cut_cells(fit, false));
            return wm_sph_portion_fluid(fit);
        }
    return WM_OK;
}

void wm_sph_fit_free(wm_sph_fit *fit) {
    free(fit->bodies);
    free(fit->facets.items);
    free(fit->parts.items);
    free(fit->cuts.items);
    free(fit->walls.items);
    free(fit->packed.items);
    free(fit->portions.items);
    wm_index_map_free(&fit->cut_map);
    wm_index_map_free(&fit->packed_map);
    *fit = (wm_sph_fit){0};
}
