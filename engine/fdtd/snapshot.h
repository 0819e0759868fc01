// The fields as users see them: in SI, and all on the nodes of the domain.
#pragma once

#include "engine/fdtd/solver.h"

// The components that `snapshots.fields` names, or else all.
wm_status wm_fdtd_snapshot_components(const wm_fdtd_plan *plan, unsigned *components);
// Collective, with no exchange under way.
wm_status wm_fdtd_snapshot(const wm_fdtd_solver *solver, unsigned components, wm_snapshot_writer *writer);
