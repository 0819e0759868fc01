// The directions in which a mechanism's joints act, and the linear system of their impulses.
#pragma once

#include "engine/sph/physics/rigging/frames.h"

// An equation that keeps less than this share of its weight follows from earlier ones, or from locks.
#define WM_LEAST_PIVOT 1e-11

typedef enum row_kind { HELD, SOFT, FRICTION, STOP } row_kind;

// A direction in which a joint acts.
typedef struct wm_joint_row {
    row_kind kind;
    size_t joint;
    int coordinate;
    double sign;                 // of a stop: 1 for the low one, which pushes the travel up
    double weights[WM_FREEDOMS]; // of the coordinates
    double gradient[2][WM_FREEDOMS], response[2][WM_FREEDOMS];
    double impulse, last_rate;
    double compliance, bias, damper_share; // of a soft one
    size_t first, start; // an equation's row of the factor begins at this column, and here in `factors`
    double mobility, inverse_pivot; // the first is its rate from a unit impulse while the earlier ones hold
    double excess, change;          // of one with bounds
    double limit;                   // of the impulse of friction
    bool is_fixed;                  // its impulse is not to be sought
    bool has_responses;
} joint_row;

// Aims the frames too, and clears the impulses.
void wm_rows_aim(wm_mechanism *mechanism);
double wm_row_rate(const wm_mechanism *mechanism, const joint_row *row);
// That of the members' trials.
double wm_row_trial_rate(const wm_mechanism *mechanism, const joint_row *row);
void wm_row_push(const wm_mechanism *mechanism, joint_row *row, double impulse);
void wm_row_push_trials(const wm_mechanism *mechanism, const joint_row *row, double impulse);
// About the rate that a unit impulse would give it, if it lay along its members' freedoms.
double wm_row_weight(const wm_mechanism *mechanism, const joint_row *row);

// The equations are factorized in order, by these two for each. The first finds the `mobility`, and the
// second needs the `compliance`.
void wm_row_eliminate(const wm_mechanism *mechanism, size_t index);
void wm_row_set_pivot(const wm_mechanism *mechanism, joint_row *row);
// Turns the rates in `work` into the impulses that cause them.
void wm_rows_substitute(const wm_mechanism *mechanism);
void wm_rows_clear_trials(const wm_mechanism *mechanism);
// Adds to the trials what the equations answer them with, and leaves the opposite of those impulses in
// `work`.
void wm_rows_hold_trials(const wm_mechanism *mechanism);
