// A scene's fields, CPML auxiliary fields and material terms in a checkpoint, by their place in the whole
// grid.
#pragma once

#include "engine/fdtd/update/solver.h"
#include "engine/fdtd/update/window.h"

// Collective, with no exchange under way. Restoring fills the ghosts too.
wm_status wm_fdtd_archive_state(const wm_fdtd_archive *archive, wm_fdtd_solver *solver);
// The same for the one array at `path`, if that is of this scene.
wm_status wm_fdtd_restore_array(wm_reader *reader, const char *path, wm_fdtd_solver *solver);
