// Rigid bodies and the joints between them, one step of a leapfrog at a time. A wrench is a force and then a
// torque about a body's reference point, and a twist is a velocity and then a spin.
#pragma once

#include "engine/case/bodies.h"

// A body, or the ground, at the start of a step.
typedef struct wm_member {
    bool is_free;
    bool is_burdened;    // by elastic solids, which may give it another twist than the one that is foreseen
    double reference[3]; // where its reference point started
    double shift[3], turn[4];
    double inverse_mass[3], inverse_inertia[3][3]; // 0 along what it is not free to do
    double last_twist[WM_FREEDOMS];                // over the last step
    double twist[WM_FREEDOMS]; // over this one: first without the joints, and then with them
    double pull[WM_FREEDOMS];  // the joints add their wrench
    double trial[WM_FREEDOMS]; // a change of the twist that is being tried
} wm_member;

// All of it is state. Travel has three components in a ball, and otherwise one.
typedef struct wm_joint_state {
    double travel[3], rate[3];    // at the end of the step
    double reaction[WM_FREEDOMS]; // on the first body, about the joint's point
    double friction[3];           // its share of that along the travel
    double power, energy;         // that the dampers take
    double slips, is_stopped;     // whether its friction was overcome, and whether a stop bore a load
    double gap, twist;            // by how many metres and radians it is broken
} wm_joint_state;

typedef struct wm_mechanism {
    const wm_joint *joints;
    wm_joint_state *states;
    size_t joint_count;
    wm_member *members; // the bodies, and then the ground
    size_t body_count;

    struct wm_joint_frame *frames;
    struct wm_joint_row *rows; // the equations, and then those with bounds
    size_t equation_count, bound_count;
    double *factors, *responses, *work;
} wm_mechanism;

// Of the members it needs only `is_free` so far.
wm_status wm_mechanism_open(wm_arena *arena, wm_member *members, size_t body_count, const wm_joint *joints,
                            size_t joint_count, wm_mechanism *mechanism);
// The joints' forces act for `duration`, and the members then coast for `step`, both above 0.
void wm_mechanism_solve(wm_mechanism *mechanism, double step, double duration);
// Once after each solve: finds the joints' travel and power from the twists that the members took.
void wm_mechanism_note_motion(const wm_mechanism *mechanism, double step, double duration);
// After a solve: changes the members' trials as the joints would, with the stops and the friction that held.
void wm_mechanism_answer_trials(const wm_mechanism *mechanism);
// After a solve that was only to find the forces at the start: takes back its travel.
void wm_mechanism_note_start(const wm_mechanism *mechanism);
// Whether the members' locks and the joints leave this one any travel.
bool wm_mechanism_lets_travel(wm_mechanism *mechanism, size_t joint);
// How fast the members' twists tear the joint apart, in m/s and in rad/s.
void wm_mechanism_find_tearing(wm_mechanism *mechanism, size_t joint, double speeds[2]);
// Of the fastest swing that the reactions allow, in rad/s: a light link under a heavy load is a taut string.
double wm_mechanism_frequency(const wm_mechanism *mechanism);
// After a solve: that of the fastest spring that is slower than `highest`.
double wm_mechanism_spring_frequency(const wm_mechanism *mechanism, double highest);

static inline wm_member *wm_mechanism_member(const wm_mechanism *mechanism, size_t body) {
    return &mechanism->members[body == WM_NO_BODY ? mechanism->body_count : body];
}

// Adds `scale` times the accelerations that a wrench gives the member.
void wm_member_respond(const wm_member *member, const double wrench[WM_FREEDOMS], double scale,
                       double twist[WM_FREEDOMS]);
// Gives the arm from the reference point to what started at `point`, and where that is now.
void wm_member_carry(const wm_member *member, const double point[3], double arm[3], double place[3]);
