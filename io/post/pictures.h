// Ready-made pictures of a case and of a run. Nothing here is collective or needs a device.
#pragma once

#include "engine/base/case.h"

// Appends a PNG file's bytes: the domain, its sides, the fluids, bodies, sources and probes, with a legend.
wm_status wm_picture_of_setup(const wm_case *description, wm_text *png);

// Appends a GIF file's bytes: the snapshots in a run's folder, or nothing if it has none. The frames and the
// data read for each are limited, so it takes seconds and a few megabytes, even for millions of particles.
// Without a case (NULL), no bodies are drawn.
wm_status wm_picture_of_run(const char *folder, const wm_case *description, wm_text *gif);
