// Conformal conductors, after Dey and Mittra (IEEE Microwave Guided Wave Lett. 7, 1997, 273). An edge keeps
// its voltage over its whole length, so its permittivity is divided by the share of it that is open, and a
// face's permeability is multiplied by its open share. The update needs no code for them.
#pragma once

#include "engine/fdtd/materials/trace.h"

// The share of the grid's time step that cut faces allow. See area_needed in cut_faces.c.
#define WM_FDTD_CUT_STEP 0.705

// In cells: how far beyond an edge or a face a thin wall is looked for.
#define WM_FDTD_OVERHANG 2.0

typedef struct wm_fdtd_cut {
    double share; // 0 for a shorted edge. Beside a thin wall, it takes in what lies between it and the wall
    int solid;    // of an edge: its conductor if it is shorted, or else one in its open part
    wm_fdtd_lining wall; // of a face
} wm_fdtd_cut;

// A node is grounded if it lies in a conductor, or if it has been moved onto one.
typedef struct wm_fdtd_node {
    int conductor; // -1 for a free node
    bool is_moved;
    bool may_be_rim; // else a line through it that misses its wall merely grazes that
    int side[3];     // of a node on a surface: the sign of the way into the conductor along each axis
} wm_fdtd_node;

// The overlay of a view must reach WM_FDTD_CUT_REACH cells further.
wm_fdtd_node wm_fdtd_node_at(const wm_fdtd_view *view, const int index[3]);
// As the conductors leave it, and then as the update takes it.
wm_fdtd_cut wm_fdtd_open_edge(const wm_fdtd_view *view, int axis, const int index[3]);
wm_fdtd_cut wm_fdtd_cut_edge(const wm_fdtd_view *view, int axis, const int index[3]);
wm_fdtd_cut wm_fdtd_cut_face(const wm_fdtd_view *view, int axis, const int index[3]);

// A face needs the nodes and edges of five, so recent answers are kept. All threads share them.
typedef union wm_fdtd_answer {
    wm_fdtd_node node;
    struct {
        wm_fdtd_cut cut;
        double asked[4]; // of a face, the area that it borrows across each of its edges
        double needed;
        double most_length; // of this edge along the wall; that is -1 unless the face is a sliver
        int long_edge;
    };
} wm_fdtd_answer;

enum { WM_FDTD_NODE_QUESTION = WM_COMPONENTS };
typedef wm_fdtd_answer wm_fdtd_answerer(const wm_fdtd_view *view, int axis, const int index[3]);

wm_status wm_fdtd_answers_open(const wm_fdtd_grid *grid, wm_arena *arena, struct wm_fdtd_answers **answers);
// `question` is a component, or WM_FDTD_NODE_QUESTION.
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
