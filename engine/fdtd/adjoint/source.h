// The source of an adjoint run: currents at listed points.
#pragma once

#include "engine/fdtd/adjoint/signals.h"
#include "engine/fdtd/sources/sources.h"

// Orders the points of all components, as they are kept.
uint64_t wm_fdtd_point_key(const wm_fdtd_grid *grid, int component, const int index[3]);
// Gives the component.
int wm_fdtd_point_of_key(const wm_fdtd_grid *grid, uint64_t key, int index[3]);

// Replaces the sources. `keys` ascend; they and the signals must outlive the plan.
wm_status wm_fdtd_adjoint_source_plan(wm_fdtd_plan *plan, const uint64_t *keys, size_t count,
                                      const wm_fdtd_adjoint_signals *signals, wm_fdtd_sources *sources);
