// A snapshot's values at other points than its own.
#pragma once

#include "io/post/table_writer.h"

// A list of points, or else a grid.
typedef struct wm_targets {
    wm_numbers points; // x, y and z of each
    wm_point_grid grid;
} wm_targets;

// `degree` is that of the polynomials that are reproduced exactly: 0 or 1, and for an image also 3.
// Particles give a last column, `coverage`. Where there is no fluid or no image, the values are NaN.
wm_status wm_sample(const wm_selection *selection, const wm_targets *targets, int degree,
                    wm_table_writer *writer);

// These fill in the columns of rows whose positions are set and lie within any period.
wm_status wm_sample_particles(const wm_selection *selection, int degree, wm_batch *tile);
wm_status wm_sample_image(const wm_selection *selection, int degree, wm_batch *tile);
