// Writes a design as a GDSII layout.
#pragma once

#include "engine/case/fdtd_design.h"

// One cell, with the second material as rectangles on layer 1/0, where the case has them. The design must be
// binary and have two axes, which become x and y in their order.
wm_status wm_gds_write_design(const char *path, const wm_fdtd_design *design);
