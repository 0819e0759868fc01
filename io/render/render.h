// Snapshots as pictures, all with one view and one colour scale.
#pragma once

#include "engine/case/case.h"
#include "io/post/source.h"
#include "io/render/viewport.h"

typedef struct wm_render_request {
    const wm_sequence *frames;  // at least one
    const wm_case *description; // for the title and the bodies; may be NULL
    wm_view view;
    const char *field;     // a name or an expression; NULL leaves it to us
    const char *condition; // may be NULL
    const double *limits;  // of the colour scale; may be NULL
    bool scales_each_frame;
    const wm_colour_map *map; // may be NULL
    uint64_t most_particles;  // drawn in a frame; 0 for all
} wm_render_request;

typedef struct wm_renderer wm_renderer;

// The request must outlive the renderer. Close it after a failure too.
wm_status wm_renderer_open(const wm_render_request *request, wm_renderer **renderer);
// Takes NULL.
void wm_renderer_close(wm_renderer *renderer);
// The canvas is the renderer's, and lasts until the next frame.
wm_status wm_renderer_draw(wm_renderer *renderer, size_t frame, wm_canvas **canvas);
// Writes a GIF file. If `most_bytes` is not 0, frames are skipped to stay near that size.
wm_status wm_renderer_animate(wm_renderer *renderer, double frame_rate, size_t most_bytes, FILE *stream);
