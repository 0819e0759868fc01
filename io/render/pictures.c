#include "io/render/pictures.h"

#include "io/canvas/encoders.h"
#include "io/render/render.h"
#include "io/render/setup.h"
#include "io/snapshots/snapshot_file.h"

#include <math.h>

enum {
    SETUP_WIDTH = 1200,
    ANIMATION_WIDTH = 800,
    ANIMATION_BYTES = 4 << 20,
    MOST_FRAMES = 41,
    FEWEST_FRAMES = 2,
    PARTICLES_DRAWN = 400000, // in each frame
};

static const double animation_seconds = 4;
// Rough costs of a frame and of each of its particles. Unlike a clock, they give the same frames every time.
static const double flat_seconds = 0.012, spheres_seconds = 0.07, read_seconds = 1e-7, draw_seconds = 1e-6;

wm_status wm_picture_of_setup(const wm_case *description, wm_text *png) {
    WM_SCOPED(wm_canvas_close) wm_canvas canvas = {0};
    WM_TRY(wm_draw_setup(description, &(wm_view){.width = SETUP_WIDTH}, &canvas));
    return wm_produce_text(wm_png_write, &canvas, png);
}

static wm_status choose_frames(wm_sequence *frames, double seconds) {
    WM_SCOPED(wm_snapshot_file_close) wm_snapshot_file snapshot = {0};
    WM_TRY(wm_snapshot_file_open(frames->entries.items[0].path, &snapshot));
    // Of an image only a plane is read.
    const uint64_t rows = snapshot.is_image ? 1 : WM_MAX(snapshot.size[0], 1);
    const bool has_spheres = !snapshot.is_image && snapshot.space.dimensions == 3;
    const double frame_seconds = (has_spheres ? spheres_seconds : flat_seconds) +
                                 read_seconds * (double)rows +
                                 draw_seconds * (double)WM_MIN(rows, PARTICLES_DRAWN);
    wm_sequence_thin(frames, (size_t)wm_clamp(seconds / frame_seconds, FEWEST_FRAMES, MOST_FRAMES));
    return WM_OK;
}

static wm_status animate(FILE *stream, void *context) {
    const wm_render_request *request = context;
    wm_renderer *renderer;
    wm_status status = wm_renderer_open(request, &renderer);
    if (status == WM_OK)
        status =
            wm_renderer_animate(renderer, fmax((double)request->frames->entries.count / animation_seconds, 2),
                                ANIMATION_BYTES, stream);
    wm_renderer_close(renderer);
    return status;
}

wm_status wm_picture_of_run(const char *folder, const wm_case *description, double seconds, wm_text *gif) {
    WM_SCOPED(wm_sequence_free) wm_sequence frames = {0};
    wm_render_request request = {.frames = &frames,
                                 .description = description,
                                 .view.width = ANIMATION_WIDTH,
                                 .most_particles = PARTICLES_DRAWN};
    WM_TRY(wm_sequence_open(folder, &frames));
    if (frames.entries.count == 0)
        return WM_OK;
    WM_TRY(choose_frames(&frames, seconds));
    return wm_produce_text(animate, &request, gif);
}
