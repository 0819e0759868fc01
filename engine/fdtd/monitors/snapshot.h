// The fields as users see them: in SI, over the whole domain, and all on the same evenly spaced points.
#pragma once

#include "engine/fdtd/update/solver.h"

// Values in SI on the nodes, laid out like a field's array. Its ghosts are not read.
typedef struct wm_fdtd_node_array {
    const char *name, *unit;
    wm_buffer *const *buffers; // of each subdomain
} wm_fdtd_node_array;

// The components that `snapshots.fields` names, or else all.
wm_status wm_fdtd_snapshot_components(const wm_fdtd_plan *plan, unsigned *components);
// Collective, with no exchange under way.
wm_status wm_fdtd_snapshot_with(const wm_fdtd_solver *solver, unsigned components,
                                const wm_fdtd_node_array *extras, size_t extra_count,
                                wm_snapshot_writer *writer);

static inline wm_status wm_fdtd_snapshot(const wm_fdtd_solver *solver, unsigned components,
                                         wm_snapshot_writer *writer) {
    return wm_fdtd_snapshot_with(solver, components, NULL, 0, writer);
}
