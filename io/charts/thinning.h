// Fewer points of a long series, which draw the same line (M4 of Jugel et al. 2014).
#pragma once

#include "io/canvas/canvas.h"

// The spots ascend in x. Of each strip of this width it keeps the first, lowest, highest and last, in order,
// and of those that are not finite one for a gap between strips. They move to the front; gives their number.
size_t wm_thin(wm_spot *spots, size_t count, double strip_width);
