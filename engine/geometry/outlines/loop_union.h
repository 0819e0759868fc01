// Unites the polygons of a layout, so that edges within the union cost nothing later.
#pragma once

#include "engine/geometry/outlines/outline.h"

// Each group is one loop, whose segments start at its corners in turn. They are replaced by the loops around
// where any of them winds. They stay as they are if no edge is hidden, or if they cross so often that uniting
// would take long. `unit` is the step of the grid that most corners lie on.
wm_status wm_loops_unite(wm_segments *segments, double unit, bool *is_too_intricate);
