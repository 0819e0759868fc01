// Where a short segment meets a shape, however thin that is.
#pragma once

#include "engine/geometry/shape.h"

// As wm_shape_cover, but it also knows where a condition holds.
wm_cover wm_shape_trimmed_cover(const wm_shape *shape, const wm_bounds *box);

// The stretch of the segment within the shape, in shares of its length. It is empty if `from` is not below
// `to`.
typedef struct wm_chord {
    double from, to;
} wm_chord;

// Of several stretches it finds one, and gaps between two points of the shape are passed over. A sheet that
// the segment only grazes may be missed.
wm_chord wm_shape_chord(const wm_shape *shape, const double start[3], const double end[3]);

enum { WM_MOST_CROSSINGS = 16 };

// Where the segment enters or leaves the shape, in shares that are in no order. Gives their number. Without
// `finds_all` it may stop at one, or at the two of a sheet.
int wm_shape_crossings(const wm_shape *shape, const double start[3], const double end[3], bool finds_all,
                       double shares[WM_MOST_CROSSINGS]);
bool wm_shape_blocks(const wm_shape *shape, const double start[3], const double end[3]);
