// The hydrostatic pressure of fluid that has a body over it.
#pragma once

#include "engine/sph/setup/fit/fit.h"

// At the centre of a cell that has fluid at `point`, along the way that a bubble would take from there: `up`
// along the axis, and aside under a body. It is counted from the top of the cell where that way ends.
double wm_sph_pressure_under_body(const wm_sph_fit *fit, const int64_t cell[3], const double point[3],
                                  int axis, int up);
