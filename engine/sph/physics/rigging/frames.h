// The geometry of a mechanism's joints, for its solver.
#pragma once

#include "engine/sph/physics/bodies/rotation.h"
#include "engine/sph/physics/rigging/mechanism.h"

enum { TURNING = WM_FIRST_ROTATION };

// A joint has six coordinates: the shifts of its first body against the second along three axes that turn
// with the second, and the turns about those. The first axis is the joint's own.
typedef struct wm_joint_frame {
    wm_member *members[2];
    double axes[3][3];
    double now[WM_FREEDOMS], next[WM_FREEDOMS];
    double gradients[WM_FREEDOMS][2][WM_FREEDOMS]; // of each coordinate's rate, by the twist of each member
} joint_frame;

static inline double dot_twist(const double first[WM_FREEDOMS], const double second[WM_FREEDOMS]) {
    return wm_dot(first, second) + wm_dot(first + TURNING, second + TURNING);
}

static inline int first_travel(const wm_joint *joint) {
    return joint->kind == WM_JOINT_SLIDER ? 0 : TURNING;
}

static inline int travel_count(const wm_joint *joint) {
    return joint->kind == WM_JOINT_BALL ? 3 : joint->kind != WM_JOINT_FIXED;
}

static inline bool travels_along(const wm_joint *joint, int coordinate) {
    return coordinate >= first_travel(joint) && coordinate < first_travel(joint) + travel_count(joint);
}

void wm_frames_open(wm_mechanism *mechanism);
// Finds the coordinates `now`, and their gradients.
void wm_frames_aim(const wm_mechanism *mechanism);
// Finds the `next` ones, after the members have coasted for a step.
void wm_frames_look_ahead(const wm_mechanism *mechanism, double step);
