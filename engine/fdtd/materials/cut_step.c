// How far cut faces shorten the time step. The condition in cut_faces.c holds cell by cell, and the energy of
// an edge grows with its permittivity, so a conductor that lies in a dielectric allows a longer step.
#include "engine/fdtd/materials/cuts.h"
#include "engine/util/scoped.h"

#include <math.h>

// Each conductor is compared with every solid.
static const double most_comparisons = 1e7;

static double least_permittivity(const wm_fdtd_geometry *geometry, int solid) {
    const wm_fdtd_solid *own = &geometry->solids[solid];
    double least = INFINITY;
    for (int part = 0; part < WM_MAX(own->part_count, 1); part++)
        for (int axis = 0; axis < 3; axis++) {
            const int material =
                geometry->solids[own->part_count > 0 ? own->first_part + part : solid].material;
            const wm_optics *optics = wm_fdtd_material_along(geometry, material, axis)->optics;
            least = optics->perfect_conductor ? least : fmin(least, optics->permittivity);
        }
    return least;
}

static double permittivity_around(const wm_fdtd_geometry *geometry, int conductor, int *scratch) {
    const wm_fdtd_grid *grid = geometry->grid;
    const wm_shape *shape = &geometry->solids[conductor].shape;
    wm_bounds bounds = {0};
    for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
        const wm_fdtd_axis *own = &grid->axes[axis];
        const double reach = WM_FDTD_CUT_REACH * own->widest;
        bounds.min[axis] = shape->min[axis] - reach;
        bounds.max[axis] = shape->max[axis] + reach;
        const bool wraps = bounds.min[axis] < own->min || bounds.max[axis] > own->max;
        if (conductor == 0 || (wraps && wm_fdtd_is_periodic(grid, axis))) {
            bounds.min[axis] = own->min;
            bounds.max[axis] = own->max;
        }
        wm_fdtd_clip(own, &bounds.min[axis], &bounds.max[axis]);
    }
    wm_fdtd_overlay near = {.cutting = scratch};
    wm_fdtd_narrow(geometry, &geometry->everywhere, &bounds, true, &near);
    double least = INFINITY;
    for (int index = near.count - 1; index >= 0; index--) {
        const wm_fdtd_solid *solid = &geometry->solids[near.cutting[index]];
        least = fmin(least, least_permittivity(geometry, near.cutting[index]));
        if (solid->part_count > 0 && wm_shape_cover(&solid->shape, &bounds, 0) == WM_COVER_ALL)
            return least;
    }
    return fmin(least, least_permittivity(geometry, near.base));
}

wm_status wm_fdtd_find_cut_step(const wm_fdtd_geometry *geometry, double *share) {
    *share = geometry->cuts_cells ? WM_FDTD_CUT_STEP : 1;
    // These count on the shortest step.
    if (!geometry->cuts_cells || geometry->leaks || geometry->gathers ||
        wm_fdtd_has_subcells(&geometry->subcells))
        return WM_OK;
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    int *scratch = NULL;
    WM_TAKE(&arena, scratch, geometry->solid_count);
    double least = INFINITY, comparisons = 0;
    for (int solid = 0; solid <= (int)geometry->scene->body_count && least > 1; solid++)
        if (wm_fdtd_optics_of(geometry, solid)->perfect_conductor) {
            comparisons += geometry->solid_count;
            least = comparisons > most_comparisons
                        ? 1
                        : fmin(least, permittivity_around(geometry, solid, scratch));
        }
    *share = fmin(WM_FDTD_CUT_STEP * sqrt(fmax(least, 1)), 1);
    return WM_OK;
}
