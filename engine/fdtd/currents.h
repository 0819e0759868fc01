// The sources as weighted points of a partition.
#pragma once

#include "engine/fdtd/part.h"
#include "engine/fdtd/sources.h"

wm_status wm_fdtd_currents_place(wm_fdtd_part *part, const wm_fdtd_sources *sources);
// Copies the sources' rows to the device, after they have changed.
wm_status wm_fdtd_currents_load(const wm_fdtd_part *part, const wm_fdtd_sources *sources);
// Queued. Magnetic currents are added to the old H, which is the same as adding them to the new one, so the
// fused kernel needs to know nothing of them. Electric currents are added to the new E.
wm_status wm_fdtd_currents_add(const wm_fdtd_part *part, const wm_fdtd_currents *currents, int row);
