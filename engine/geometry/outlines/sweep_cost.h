// What it would take to unite some polygons by sweeping a line over them, which can be the square of their
// edges.
#pragma once

#include "engine/geometry/outlines/outline.h"

// Subtracts that from `work`, in steps of the line past one edge, but stops once it is used up.
wm_status wm_charge_sweep(const wm_segments *edges, int64_t *work);
