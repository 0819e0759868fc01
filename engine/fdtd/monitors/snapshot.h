// The fields as users see them: in SI, over the whole domain, and all on the same evenly spaced points.
#pragma once

#include "engine/fdtd/update/solver.h"
#include "engine/fdtd/update/window.h"

// The components that `snapshots.fields` names, or else all.
wm_status wm_fdtd_snapshot_components(const wm_fdtd_plan *plan, unsigned *components);
// Collective, with no exchange under way.
wm_status wm_fdtd_snapshot(const wm_fdtd_solver *solver, unsigned components,
                           const wm_fdtd_node_array *extras, size_t extra_count, wm_snapshot_writer *writer);
