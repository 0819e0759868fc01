// What a short line of the grid passes through, however thin that is. Places are in the grid's coordinates.
#pragma once

#include "engine/fdtd/materials/geometry.h"

enum { WM_FDTD_MOST_STRETCHES = 24, WM_FDTD_MOST_FACE_LINES = 4 * WM_FDTD_MOST_STRETCHES };

// A scene with the solids that matter around some place.
typedef struct wm_fdtd_view {
    const wm_fdtd_geometry *geometry;
    const wm_fdtd_overlay *overlay;
} wm_fdtd_view;

// Stretches of one solid each, in shares of the line. The last takes in any further ones.
typedef struct wm_fdtd_trace {
    int count;
    struct wm_fdtd_stretch {
        double from, to;
        int solid;
    } stretches[WM_FDTD_MOST_STRETCHES];
} wm_fdtd_trace;

enum { WM_FDTD_MOST_SPLITS = 128 };

// Ascending places on a line, from its start to its end.
typedef struct wm_fdtd_splits {
    int count;
    double slack; // a shorter piece is a rounding error
    double at[WM_FDTD_MOST_SPLITS];
} wm_fdtd_splits;

// `slack` is a share of the line.
static inline void wm_fdtd_splits_open(double start, double end, double slack, wm_fdtd_splits *list) {
    list->count = 2;
    list->slack = slack * (end - start);
    list->at[0] = start;
    list->at[1] = end;
}

void wm_fdtd_split_at(wm_fdtd_splits *list, double place);

#define WM_FOR_EACH_STRETCH(stretch, trace)                                                                  \
    for (const struct wm_fdtd_stretch *stretch = (trace)->stretches; /* NOLINT */                            \
         (stretch) < (trace)->stretches + (trace)->count; (stretch)++)

static inline wm_point wm_fdtd_moved(wm_point point, int axis, double distance) {
    point.at[axis] += distance;
    return point;
}

static inline bool wm_fdtd_is_opaque(const wm_fdtd_view *view, int solid) {
    return wm_fdtd_optics_of(view->geometry, solid)->perfect_conductor;
}

// The position whose material a point has, in the period that holds `anchor`.
wm_point wm_fdtd_position_of(const wm_fdtd_grid *grid, wm_point point, wm_point anchor);
int wm_fdtd_solid_in(const wm_fdtd_view *view, wm_point point);
// The solids within `reach` cells along each axis, and the one that is known to fill all of that, or -1.
void wm_fdtd_narrow_to_point(const wm_fdtd_view *view, wm_point centre, double reach,
                             wm_fdtd_overlay *narrow);
int wm_fdtd_only_solid(const wm_fdtd_view *view, wm_point centre, double reach);
void wm_fdtd_trace_line(const wm_fdtd_view *view, wm_point start, wm_point end, wm_fdtd_trace *trace);

// The part of a line from its first conductor to its last. Without any, `solid` is -1.
typedef struct wm_fdtd_obstacle {
    double from, to;
    int solid;
} wm_fdtd_obstacle;

wm_fdtd_obstacle wm_fdtd_obstacle_between(const wm_fdtd_view *view, wm_point start, wm_point end);

// Gauss's rule for a square of one cell from `corner`: lines `along` one axis, at these places `across` it.
typedef struct wm_fdtd_face_lines {
    int count;
    double places[WM_FDTD_MOST_FACE_LINES], weights[WM_FDTD_MOST_FACE_LINES];
} wm_fdtd_face_lines;

void wm_fdtd_face_lines_of(const wm_fdtd_view *view, wm_point corner, int along, int across,
                           wm_fdtd_face_lines *lines);

// The share of a box that lies under a plane `depth` above its centre. `spans` are its edges along the
// normal.
double wm_fdtd_share_under_plane(const double spans[3], double depth);
