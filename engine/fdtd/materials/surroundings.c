#include "engine/fdtd/materials/surroundings.h"

#include "engine/fdtd/materials/sampler.h"

#include <stdio.h>

static void meet(wm_fdtd_surroundings *surroundings, const wm_optics *optics) {
    const wm_optics *medium = surroundings->medium, *other = NULL;
    if (optics == medium)
        return;
    const bool lossless = wm_optics_is_clear(optics);
    if (lossless && (!medium || wm_fdtd_index_of(optics, 0) < wm_fdtd_index_of(medium, 0))) {
        surroundings->medium = optics;
        other = medium;
    } else if (!lossless ||
               wm_optics_clear_permittivity(optics, 0) != wm_optics_clear_permittivity(medium, 0) ||
               optics->permeability != medium->permeability) {
        other = optics;
    }
    if (other)
        snprintf(surroundings->intruder, sizeof surroundings->intruder, "'%s'", other->name);
}

static void survey_bodies(wm_fdtd_sampler *sampler, int normal, int node, const wm_fdtd_box *cells,
                          wm_fdtd_surroundings *surroundings) {
    const wm_fdtd_geometry *geometry = sampler->geometry;
    const wm_fdtd_grid *grid = geometry->grid;
    wm_fdtd_sampler_narrow(sampler, cells);
    WM_FOR_EACH_INDEX(index, *cells) {
        double point[3] = {0};
        for (int axis = 0; axis < wm_fdtd_axis_count(grid->dimensions); axis++) {
            const double middle = index[axis] + 0.5,
                         coordinate = axis == normal ? node + 0.98 * (middle - node) : middle;
            point[axis] = wm_fdtd_fold(grid, axis, wm_fdtd_position(grid, axis, coordinate));
        }
        meet(surroundings, wm_fdtd_optics_of(geometry, wm_fdtd_solid_at(geometry, &sampler->overlay, point)));
        if (sampler->overlay.count == 0)
            return;
    }
}

// Looks at the edges in the plane, its rim included, and at those that meet it.
static bool has_subcells(const wm_fdtd_subcells *subcells, int normal, const wm_fdtd_box *cells) {
    for (int component = WM_EX; component <= WM_EZ; component++) {
        wm_fdtd_box edges = *cells;
        edges.first[normal] += component != normal;
        for (int axis = 0; axis < subcells->grid->dimensions; axis++)
            edges.end[axis] += axis != normal && axis != component;
        WM_FOR_EACH_INDEX(index, edges) {
            wm_fdtd_subcell subcell;
            wm_fdtd_subcell_at(subcells, component, index, &subcell);
            if (subcell.shorted || subcell.load_count > 0)
                return true;
        }
    }
    return false;
}

wm_status wm_fdtd_survey_plane(const wm_fdtd_geometry *geometry, int normal, int node,
                               const wm_fdtd_box *cells, wm_fdtd_surroundings *surroundings) {
    wm_fdtd_box beside = *cells;
    beside.first[normal] = node - 1;
    beside.end[normal] = node + 1;
    if (wm_fdtd_has_subcells(&geometry->subcells) && has_subcells(&geometry->subcells, normal, &beside))
        snprintf(surroundings->intruder, sizeof surroundings->intruder, "a sheet, wire, element or port");
    WM_SCOPED(wm_arena_free) wm_arena arena = {0};
    wm_fdtd_sampler sampler;
    WM_TRY(wm_fdtd_sampler_open(geometry, &arena, &sampler));
    survey_bodies(&sampler, normal, node, &beside, surroundings);
    return WM_OK;
}
