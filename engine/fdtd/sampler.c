#include "engine/fdtd/sampler.h"

wm_status wm_fdtd_sampler_open(const wm_fdtd_geometry *geometry, wm_arena *arena, wm_fdtd_sampler *sampler) {
    *sampler = (wm_fdtd_sampler){.geometry = geometry};
    WM_TAKE(arena, sampler->overlay.cutting, 2 * geometry->everywhere.count);
    return WM_OK;
}

void wm_fdtd_sampler_narrow(wm_fdtd_sampler *sampler, const wm_fdtd_box *box) {
    wm_fdtd_narrow_to_box(sampler->geometry, &sampler->geometry->everywhere, box, &sampler->overlay);
}

void wm_fdtd_sampler_visit(wm_fdtd_sampler *sampler, int component, const int index[3]) {
    const wm_fdtd_overlay *overlay = &sampler->overlay;
    sampler->component = component;
    wm_fdtd_mix(sampler->geometry, overlay, overlay->cutting + overlay->count, component, index,
                &sampler->mixture);
    wm_fdtd_respond(sampler->geometry, &sampler->mixture, component, &sampler->response);
}

double complex wm_fdtd_sampler_relative(const wm_fdtd_sampler *sampler, double frequency) {
    return wm_fdtd_permittivity(sampler->geometry, &sampler->mixture, sampler->component, frequency);
}

static void meet(wm_fdtd_surroundings *surroundings, const wm_optics *optics) {
    const wm_optics *medium = surroundings->medium;
    if (!wm_optics_is_lossless(optics)) {
        surroundings->intruder = optics;
    } else if (!medium || wm_fdtd_index_of(optics) < wm_fdtd_index_of(medium)) {
        surroundings->medium = optics;
        surroundings->intruder = medium ? medium : surroundings->intruder;
    } else if (optics->permittivity != medium->permittivity || optics->permeability != medium->permeability) {
        surroundings->intruder = optics;
    }
}

static void survey(wm_fdtd_sampler *sampler, int normal, int node, wm_fdtd_box cells,
                   wm_fdtd_surroundings *surroundings) {
    const wm_fdtd_geometry *geometry = sampler->geometry;
    const wm_fdtd_grid *grid = geometry->grid;
    cells.first[normal] = node - 1;
    cells.end[normal] = node + 1;
    wm_fdtd_sampler_narrow(sampler, &cells);
    WM_FOR_EACH_INDEX(index, cells) {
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

wm_status wm_fdtd_survey_plane(const wm_fdtd_geometry *geometry, int normal, int node,
                               const wm_fdtd_box *cells, wm_fdtd_surroundings *surroundings) {
    wm_arena arena = {0};
    wm_fdtd_sampler sampler;
    const wm_status status = wm_fdtd_sampler_open(geometry, &arena, &sampler);
    if (status == WM_OK)
        survey(&sampler, normal, node, *cells, surroundings);
    wm_arena_free(&arena);
    return status;
}
