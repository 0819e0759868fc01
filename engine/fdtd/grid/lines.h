// Divides an axis into cells whose widths meet some demands and change smoothly. Demands that are symmetric
// about the middle give symmetric nodes.
#pragma once

#include "engine/util/arena.h"
#include "engine/util/list.h"

#include <stdbool.h>

// No cell between `low` and `high`, which may be equal, is wider than `width`.
typedef struct wm_fdtd_demand {
    double low, high, width;
} wm_fdtd_demand;

// A node is wanted here, unless another lies within `clearance`. Low ranks are served first.
typedef struct wm_fdtd_wish {
    double position;
    int rank;
    double clearance;
} wm_fdtd_wish;

typedef struct wm_fdtd_division {
    double min, max;
    bool periodic;
    bool keeps_gaps; // one between two lines is divided only to meet a demand, not to smooth the grading
    double widest, growth;

    WM_LIST(wm_fdtd_demand) demands;
    WM_LIST(wm_fdtd_wish) wishes;
    wm_numbers undivided; // the gap between two lines that holds one of these positions is one cell
} wm_fdtd_division;

// Gives the nodes from `min` to `max`, behind `before` free places and with `after` more to spare. If there
// would be more than `most` cells it only counts them, and leaves `nodes` NULL.
wm_status wm_fdtd_divide(wm_fdtd_division *division, int before, int after, double most, wm_arena *arena,
                         double **nodes, double *cells);
