#include "engine/fdtd/materials/sampler.h"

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
    wm_fdtd_average_cell(sampler->geometry, overlay, overlay->cutting + overlay->count, component, index,
                         &sampler->average);
    wm_fdtd_respond(sampler->geometry, &sampler->average, component, &sampler->response);
}

double complex wm_fdtd_sampler_relative(const wm_fdtd_sampler *sampler, double frequency) {
    return wm_fdtd_permittivity(sampler->geometry, &sampler->average, sampler->component, frequency);
}
