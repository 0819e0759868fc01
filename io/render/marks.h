// Sources and probes on a viewport, with their names.
#pragma once

#include "io/render/scene.h"
#include "io/render/viewport.h"

wm_status wm_draw_marks(const wm_scene *scene, const wm_viewport *viewport, wm_canvas *canvas);
// How the mark looks, for a legend.
void wm_draw_mark_key(const wm_viewport *viewport, const wm_scene_mark *mark, wm_spot from, wm_spot to,
                      wm_canvas *canvas);
// Only the marks that have a path, and without their names.
void wm_draw_paths(const wm_scene *scene, const wm_viewport *viewport, wm_colour colour, wm_canvas *canvas);
