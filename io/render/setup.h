// A case before it is run: the domain and its sides, the fluids, bodies, sources and probes, with a legend.
#pragma once

#include "engine/case/case.h"
#include "io/render/viewport.h"

// Close the canvas after a failure too.
wm_status wm_draw_setup(const wm_case *description, const wm_view *view, wm_canvas *canvas);
