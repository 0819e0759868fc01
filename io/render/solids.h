// A scene's parts in 3-D, shaded and outlined. Any shape will do, since only its inside is asked for.
#pragma once

#include "io/render/layer.h"
#include "io/render/scene.h"

// Opens the layer if there are parts of this kind. Close it after a failure too.
wm_status wm_solids_draw(const wm_scene *scene, wm_part_kind kind, const wm_viewport *viewport,
                         wm_layer *layer);
