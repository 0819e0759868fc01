// The grid of an elastic solid: its own axes, and planes across each that follow its flat faces and its
// clamp.
#pragma once

#include "engine/sph/setup/fit/fit.h"

typedef struct wm_solid_grid {
    double axes[3][3];    // unit vectors
    wm_numbers planes[3]; // ascending; an unused axis has 0 and 1
    double spacing;
} wm_solid_grid;

// The volume over half the area, which is the thickness of a plate.
double wm_solid_thickness(const wm_sph_fit *fit, size_t body);
// Free the grid even if this fails.
wm_status wm_solid_grid_make(const wm_sph_fit *fit, size_t body, double spacing, wm_solid_grid *grid);
void wm_solid_grid_free(wm_solid_grid *grid);

// These turn a point or a vector.
wm_point wm_solid_to_grid(const wm_solid_grid *grid, const double vector[3]);
wm_point wm_solid_from_grid(const wm_solid_grid *grid, const double vector[3]);
// The cell along an axis that holds the coordinate, or else the nearest.
int64_t wm_solid_grid_index(const wm_solid_grid *grid, int axis, double coordinate);
