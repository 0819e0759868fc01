// A mooring line with mass, as a row of nodes. Each carries an equal piece of it, from its middle, so the two
// springs at the ends are half as long as those between.
#pragma once

#include "engine/case/sph.h"

// All of it is state.
typedef struct wm_cable_node {
    double place[3], velocity[3];
    double support[3], grip[3]; // the bed's normal force and its friction
} wm_cable_node;

// The fluid at a node.
typedef struct wm_cable_flow {
    double density, velocity[3];
} wm_cable_flow;

// All of it is state. The first end is the link's `point`, and the second its `anchor`.
typedef struct wm_cable_ends {
    double places[2][3];
    double forces[2][3]; // on what holds them
} wm_cable_ends;

typedef struct wm_cable_run {
    const wm_case *description;
    const wm_link *link;
    size_t count;
    wm_cable_node *nodes;
    wm_cable_flow *flows;
    wm_cable_ends ends;
    struct wm_cable_work *work; // for each node, and one more
} wm_cable_run;

// Lays the line at rest between the link's ends, in the fluids as the case draws them.
wm_status wm_cable_lay(wm_arena *arena, const wm_case *description, const wm_link *link, wm_cable_run *cable);
// One step, above 0, after which the ends are at these places. It reads the `flows`.
void wm_cable_advance(wm_cable_run *cable, double places[2][3], const double gravity[3], double step);
// The length that rests on a solid.
double wm_cable_grounded_length(const wm_cable_run *cable);
