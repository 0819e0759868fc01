// How a source drives ports.
#pragma once

#include "engine/fdtd/feed.h"

// The currents for a volt behind each port's resistor. The plan's arena owns them.
wm_status wm_fdtd_port_feed(wm_fdtd_plan *plan, const wm_fdtd_source *source,
                            const wm_fdtd_element **elements, size_t *count);
