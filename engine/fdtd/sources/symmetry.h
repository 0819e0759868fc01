// Whether the sources have the symmetry that the mirrors claim.
#pragma once

#include "engine/fdtd/sources/source.h"

// Takes the planned sources. Refuses currents that differ from their images in place, size or
// signal.
wm_status wm_fdtd_check_source_symmetry(const wm_fdtd_plan *plan, const wm_fdtd_source *sources);
