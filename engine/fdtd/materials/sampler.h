// The material that the update sees at single components, for sources and probes on the host.
#pragma once

#include "engine/fdtd/materials/response.h"

typedef struct wm_fdtd_sampler {
    const wm_fdtd_geometry *geometry;
    wm_fdtd_overlay overlay;
    int component; // of the last visit, as are the next two
    wm_fdtd_average average;
    wm_fdtd_response response;
} wm_fdtd_sampler;

wm_status wm_fdtd_sampler_open(const wm_fdtd_geometry *geometry, wm_arena *arena, wm_fdtd_sampler *sampler);
// The visits that follow lie in this box.
void wm_fdtd_sampler_narrow(wm_fdtd_sampler *sampler, const wm_fdtd_box *box);
void wm_fdtd_sampler_visit(wm_fdtd_sampler *sampler, int component, const int index[3]);

static inline bool wm_fdtd_sampler_is_shorted(const wm_fdtd_sampler *sampler) {
    return sampler->response.curl_weight == 0;
}

// The relative permittivity, or for H the permeability, of a component that is not shorted.
double complex wm_fdtd_sampler_relative(const wm_fdtd_sampler *sampler, double frequency);
