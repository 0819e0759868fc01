// A design's pixels as the grid sees them. Averaging first takes the region for one material, which then
// gives way to the design's two.
#pragma once

#include "engine/fdtd/materials/averaging.h"

// The pixels in the cell around one component.
typedef struct wm_fdtd_pixel_mean {
    double density;
    double layering; // 1 for whole layers across the component, and 0 if nothing changes along it
} wm_fdtd_pixel_mean;

// The design's place in an average that still has it, or -1.
int wm_fdtd_design_slot(const wm_fdtd_geometry *geometry, const wm_fdtd_average *average);
wm_fdtd_pixel_mean wm_fdtd_design_measure(const wm_fdtd_geometry *geometry, int component,
                                          const int index[3]);
// Takes such an average.
void wm_fdtd_design_mix(const wm_fdtd_geometry *geometry, int component, wm_fdtd_pixel_mean mean,
                        wm_fdtd_average *average);
// Adds to the derivative by each pixel's density what follows from those by the mean.
void wm_fdtd_design_pull_back(const wm_fdtd_geometry *geometry, int component, const int index[3],
                              wm_fdtd_pixel_mean slopes, double *gradient);
