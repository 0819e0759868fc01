// Ready-made pictures of a case and of a run. Nothing here is collective or needs a device.
#pragma once

#include "engine/case/case.h"
#include "engine/util/text.h"

// Appends a PNG file's bytes: the domain, its sides, the fluids, bodies, sources and probes, with a legend.
wm_status wm_picture_of_setup(const wm_case *description, wm_text *png);

// Appends a GIF file's bytes: the snapshots of a run's folder or of an index, or nothing if it has none. It
// draws evenly spread frames, as many as take about `seconds`, and stays within a few megabytes. Without a
// case (NULL), no bodies are drawn.
wm_status wm_picture_of_run(const char *folder, const wm_case *description, double seconds, wm_text *gif);
