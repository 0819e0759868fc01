// The power that crosses a plane along its axis, or leaves a box, at each frequency.
#pragma once

#include "engine/fdtd/transform.h"

// Its patches come in pairs, a tangential E and the H that crosses it, on a plane of nodes.
typedef struct wm_fdtd_surface {
    wm_fdtd_transform transform;
    wm_fdtd_span span;
    double *pair_weights; // signed areas of a cell's face, times the plane's share in an interpolation
} wm_fdtd_surface;

// The axis along which a region is flat, or -1.
int wm_fdtd_flat_axis(const wm_fdtd_grid *grid, const wm_fdtd_region *region);
wm_status wm_fdtd_surface_plan(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, const wm_fdtd_region *region,
                               wm_fdtd_surface *surface);
// Collective. Half the real part of E x H*, where the fields are in SI and summed over all steps. The fields
// of `less`, the same surface in another scene, are taken off first unless it is NULL.
wm_status wm_fdtd_surface_flux(const wm_fdtd_surface *surface, const wm_fdtd_surface *less, double *flux);
