// A region of the plane within loops of segments: a polygon, a layer of a layout or a section of a mesh.
// Points and boxes have three coordinates, of which the third must be 0.
#pragma once

#include "engine/geometry/space/box_tree.h"
#include "engine/util/list.h"

typedef struct wm_segment {
    double from[2], to[2];
    bool starts_group; // each group of segments forms closed loops
} wm_segment;

typedef WM_LIST(wm_segment) wm_segments;

typedef enum wm_fill_rule {
    WM_FILL_ODD,     // inside an odd number of loops
    WM_FILL_WOUND,   // where the winding number is not 0
    WM_FILL_NOTHING, // open curves, whose left is called their inside
} wm_fill_rule;

typedef struct wm_outline {
    const wm_segment *segments;
    size_t count;
    wm_fill_rule rule;
    // Where loops overlap or touch, the edges that no other loop hides; else NULL.
    const struct wm_outline *border;
    wm_bounds bounds;
    wm_box_tree tree;
    // Of the boxes from each segment to the left end of its group, beyond which the crossings cancel.
    wm_box_tree shadows;
    const double *left_ends;
} wm_outline;

// Of one in an array.
wm_bounds wm_bounds_of_segment(const void *segments, size_t item);
void wm_segment_reverse(wm_segment *segment);
// Appends the loop through these points, as a group.
wm_status wm_segments_add_loop(wm_segments *segments, const double (*points)[2], size_t count);
// Copies the segments, of which there must be some. `border` may be NULL.
wm_status wm_outline_make(wm_arena *arena, const wm_segments *segments, wm_fill_rule rule,
                          const wm_outline *border, const wm_outline **outline);

bool wm_outline_contains(const wm_outline *outline, const double point[3]);
wm_cover wm_outline_cover(const wm_outline *outline, const wm_bounds *box);
// Negative inside, and at most `limit` in size.
double wm_outline_distance(const wm_outline *outline, const double point[3], double limit);
