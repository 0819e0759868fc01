// Looks for what would make a mirrored run differ from the whole one.
#pragma once

#include "engine/fdtd/materials/geometry.h"

// Refuses bodies, sheets, wires and elements that are not symmetric about the mirrors. Bodies are sampled, so
// a small flaw in a large one may pass.
wm_status wm_fdtd_check_scene_symmetry(const wm_fdtd_geometry *geometry, const wm_fdtd_mirror mirrors[3]);
