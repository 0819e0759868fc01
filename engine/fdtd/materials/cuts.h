// Conformal conductors, after Dey and Mittra (IEEE Microwave Guided Wave Lett. 7, 1997, 273). An edge keeps
// its voltage over its whole length, so its permittivity is divided by the share of it that is open, and a
// face's permeability is multiplied by its open share. The update needs no code for them.
#pragma once

#include "engine/fdtd/materials/trace.h"

// The share of the grid's time step that cut faces allow in vacuum. See area_needed in cut_faces.c.
#define WM_FDTD_CUT_STEP 0.705
// The share that they allow in the scene's materials; 1 if there are none.
wm_status wm_fdtd_find_cut_step(const wm_fdtd_geometry *geometry, double *share);

// In cells: how far beyond an edge a thin wall is looked for.
#define WM_FDTD_OVERHANG 2.0

typedef struct wm_fdtd_cut {
    double share; // 0 for a shorted edge. Beside a thin wall, it takes in what lies between it and the wall
    int solid;    // of an edge: its conductor if it is shorted, or else one in its open part
    wm_fdtd_lining wall; // of a face
    // Of an edge in a leaky wall, whose share is 0: the shares of its two loads. Otherwise both are 0.
    double section, breadth;
} wm_fdtd_cut;

// A node is grounded if it lies in a conductor, or if it has been moved onto one.
typedef struct wm_fdtd_node {
    int conductor; // -1 for a free node
    bool is_moved;
    bool may_be_rim; // else a line through it that misses its wall merely grazes that
    int side[3];     // of a node on a surface: the sign of the way into the conductor along each axis
    double lift[3];  // of a node that a plate takes: how far it is to the middle of that
} wm_fdtd_node;

// The overlay of a view must reach WM_FDTD_CUT_REACH cells further.
wm_fdtd_node wm_fdtd_node_at(const wm_fdtd_view *view, const int index[3]);
// As the conductors leave it, and then as the update takes it.
wm_fdtd_cut wm_fdtd_open_edge(const wm_fdtd_view *view, int axis, const int index[3]);
wm_fdtd_cut wm_fdtd_cut_edge(const wm_fdtd_view *view, int axis, const int index[3]);
wm_fdtd_cut wm_fdtd_cut_face(const wm_fdtd_view *view, int axis, const int index[3]);

enum { WM_FDTD_MOST_PORTIONS = 5, WM_FDTD_PORTION_REACH = 2 };

// What is open of a face, in portions for the faces that serve it. Beside a thin wall, those may be others.
typedef struct wm_fdtd_survey {
    int count;
    struct wm_fdtd_portion {
        signed char steps[2]; // to that face, along the next axis and the previous one
        float area, density;
        int solid; // whose skin it has, or -1
    } portions[WM_FDTD_MOST_PORTIONS];
} wm_fdtd_survey;

wm_fdtd_survey wm_fdtd_survey_face(const wm_fdtd_view *view, int normal, const int index[3]);

// A face needs the nodes and edges of five, so recent answers are kept. All threads share them.
typedef union wm_fdtd_answer {
    wm_fdtd_node node;
    wm_fdtd_survey survey;
    struct {
        wm_fdtd_cut cut;
        double asked[4]; // of a face, the area that it borrows across each of its edges
        double needed;
        double most_length; // of this edge along the wall; that is -1 unless the face is a sliver
        int long_edge;
    };
} wm_fdtd_answer;

// After the components come the three axes of faces that are surveyed, and nodes.
enum { WM_FDTD_SURVEY_QUESTION = WM_COMPONENTS, WM_FDTD_NODE_QUESTION = WM_COMPONENTS + 3 };
typedef wm_fdtd_answer wm_fdtd_answerer(const wm_fdtd_view *view, int axis, const int index[3]);

wm_status wm_fdtd_answers_open(const wm_fdtd_grid *grid, wm_arena *arena, struct wm_fdtd_answers **answers);
wm_fdtd_answer wm_fdtd_ask(const wm_fdtd_view *view, int question, const int index[3],
                           wm_fdtd_answerer *find);

static inline wm_point wm_fdtd_point_of(const int index[3]) {
    return (wm_point){{index[0], index[1], index[2]}};
}

typedef struct wm_fdtd_index {
    int at[3];
} wm_fdtd_index;

static inline wm_fdtd_index wm_fdtd_stepped(const int index[3], int axis, int steps) {
    wm_fdtd_index next = {{index[0], index[1], index[2]}};
    next.at[axis] += steps;
    return next;
}

static inline bool wm_fdtd_has_face(const wm_fdtd_grid *grid, int across, int index) {
    return across < grid->dimensions &&
           (wm_fdtd_is_periodic(grid, across) || (index >= 0 && index < grid->axes[across].cells));
}

// The corner of a face, or of one that is these steps away in its plane.
static inline wm_fdtd_index wm_fdtd_in_plane(const int index[3], int normal, int next, int previous) {
    return wm_fdtd_stepped(wm_fdtd_stepped(index, (normal + 1) % 3, next).at, (normal + 2) % 3, previous);
}
