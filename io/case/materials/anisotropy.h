// Materials that differ along x, y and z.
#pragma once

#include "io/case/materials/optics.h"

// As wm_read_optics, with a loss tangent, and with a list of three values allowed in place of a number.
wm_status wm_read_optics_along_axes(wm_reader *reader, const wm_node *material, const wm_optics **result);
