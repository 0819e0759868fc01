// A snapshot's first column on a viewport.
#pragma once

#include "io/post/batches.h"
#include "io/render/annotations.h"
#include "io/render/layer.h"

// Fills the layer. A `share` below 1 takes only that part of the particles, and draws them larger. The
// particles of `solids`, unless that is NULL, join them in one colour.
wm_status wm_draw_particles(const wm_selection *selection, const wm_selection *solids, double share,
                            const wm_colour_scale *scale, wm_layer *layer);

// An image's values on a flat viewport's plane, at no more points than there are pixels.
typedef struct wm_slice {
    uint64_t size[2];
    double origin[2], interval[2];
    wm_numbers values; // free these
} wm_slice;

wm_status wm_slice_read(const wm_selection *selection, const wm_viewport *viewport, wm_slice *slice);
void wm_draw_slice(const wm_slice *slice, const wm_viewport *viewport, const wm_colour_scale *scale,
                   wm_canvas *canvas);
