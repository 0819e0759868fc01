// One step of uniting a layout: the union of some of its loops.
#pragma once

#include "engine/geometry/outlines/clipper_union.h"
#include "engine/geometry/outlines/outline.h"

// Its segments start at its corners in turn. Its bounds allow for the rounding to steps.
typedef struct wm_loop {
    const wm_segment *segments;
    size_t count;
    double min[2], max[2];
    bool is_drawn; // and not made by the library, so no other loop is a hole of it
} wm_loop;

typedef WM_LIST(wm_loop) wm_loops;

typedef struct wm_whole_point {
    int64_t at[2];
} wm_whole_point;

// Start it with only `step` and `work` set.
typedef struct wm_clipping {
    double step;  // that the library rounds to
    int64_t work; // that may still be done; see wm_charge_sweep
    bool has_changed;
    wm_arena arena; // holds the segments of new loops
    // One call of the library
    WM_LIST(wm_whole_point) points;
    WM_LIST(wm_clipper_loop) given;
    wm_segments edges, result;
} wm_clipping;

// Appends a loop for each group.
wm_status wm_loops_add(wm_loops *loops, const wm_segment *segments, size_t count, double step);
// Replaces the loops from `first` on with their union; those from `second` on are one region, and the others
// another. If no edge is hidden, or the work runs out, they stay as they are, to the last bit.
wm_status wm_loops_clip(wm_clipping *clipping, wm_loops *loops, size_t first, size_t second);
void wm_clipping_free(wm_clipping *clipping);
