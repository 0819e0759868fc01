// The nodes of a graded axis, from the case's lines and from what its bodies need.
#pragma once

#include "engine/fdtd/grid/grid.h"

bool wm_fdtd_is_graded(const wm_fdtd_case *fdtd, int direction);
// Takes an axis with its domain, sides and layers, and gives it its cells. The layers repeat the end cells.
wm_status wm_fdtd_grade_axis(const wm_case *description, int direction, wm_arena *arena, wm_fdtd_axis *axis);
