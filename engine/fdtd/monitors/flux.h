// The power that crosses a plane along its axis, or leaves a box, at each frequency.
#pragma once

#include "engine/fdtd/monitors/transform.h"

// Its patches come in pairs, a tangential E and the H that crosses it, on a plane of nodes.
typedef struct wm_fdtd_surface {
    wm_fdtd_transform transform;
    wm_fdtd_span span;
    double *pair_weights; // the sign of the pair's product, times the plane's share in an interpolation
} wm_fdtd_surface;

// The axis along which a region is flat, or -1.
int wm_fdtd_flat_axis(const wm_fdtd_grid *grid, const wm_fdtd_region *region);
wm_status wm_fdtd_surface_plan(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, const wm_fdtd_region *region,
                               wm_fdtd_surface *surface);
// The same for a plane across `flat`, or with -1 for a box.
wm_status wm_fdtd_surface_lay(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, const wm_fdtd_span *span,
                              int flat, wm_fdtd_surface *surface);
// The probe's box, on the nearest nodes, where the grid conserves power exactly.
wm_status wm_fdtd_surface_of_nodes(wm_fdtd_plan *plan, const wm_fdtd_probe *probe, wm_fdtd_surface *surface);
// The area that one point of a pair stands for, times the pair's weight.
double wm_fdtd_surface_area(const wm_fdtd_grid *grid, const wm_fdtd_surface *surface, size_t pair,
                            const int index[3]);

// One point of a pair, with its values at all frequencies in stored units.
typedef void wm_fdtd_pair_visitor(void *context, size_t pair, const int index[3],
                                  const double complex *electric, const double complex *magnetic);
// Visits this rank's points. The fields of `less`, the same surface in another scene, are taken off first
// unless it is NULL.
wm_status wm_fdtd_surface_visit(const wm_fdtd_surface *surface, const wm_fdtd_surface *less,
                                wm_fdtd_pair_visitor *visit, void *context);
// Collective. Half the real part of E x H*, where the fields are in SI and summed over all steps.
wm_status wm_fdtd_surface_flux(const wm_fdtd_surface *surface, const wm_fdtd_surface *less, double *flux);
