// The joints' impulses act along their directions at the start of a step, and are such that the joints hold
// at its end (SHAKE: Ryckaert, Ciccotti and Berendsen 1977). So nothing drifts, and no energy is lost.
// Springs and linear dampers are soft equations of the same system. Friction and stops have bounds, and are
// found by projected Gauss-Seidel on what the equations leave free.
#include "engine/sph/physics/rigging/rows.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 24, MOST_SWEEPS = 64 };

// In m/s or rad/s, beside the members' speeds.
static const double tolerance = 1e-10;

// ---- Equations

// A spring and a damper are centred in time while the step resolves them, and become backward as they
// stiffen. So they are of second order, and stable at any strength.
static void soften(const wm_mechanism *mechanism, joint_row *row, double step, double duration) {
    const wm_joint *joint = &mechanism->joints[row->joint];
    const double phase_squared = joint->stiffness * row->mobility * step * step,
                 decay = joint->damping * row->mobility * step;
    row->damper_share = 0.5 + 0.5 * decay / (1 + decay);
    const double resistance =
        joint->stiffness * step * phase_squared / (1 + phase_squared) + joint->damping * row->damper_share;
    const double stretch = mechanism->frames[row->joint].now[row->coordinate] - joint->rest;
    row->compliance = 1 / (duration * fmax(resistance, 1e-100));
    row->bias =
        duration * (joint->stiffness * stretch + joint->damping * (1 - row->damper_share) * row->last_rate);
}

// A spring's phase comes from the mass that its joint leaves it to move, which may be far more than the
// members' own.
static void factorize(wm_mechanism *mechanism, double step, double duration) {
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        joint_row *row = &mechanism->rows[index];
        wm_row_eliminate(mechanism, index);
        if (row->kind == SOFT)
            soften(mechanism, row, step, duration);
        wm_row_set_pivot(mechanism, row);
    }
}

// One round of Newton's method, with the matrix of the step's start. Gives about the largest change of a
// rate.
static double meet_equations(wm_mechanism *mechanism, double step) {
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        const joint_row *row = &mechanism->rows[index];
        mechanism->work[index] =
            row->kind == HELD ? mechanism->frames[row->joint].next[row->coordinate] / step
                              : wm_row_rate(mechanism, row) + row->compliance * (row->impulse + row->bias);
    }
    wm_rows_substitute(mechanism);
    double largest = 0;
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        joint_row *row = &mechanism->rows[index];
        wm_row_push(mechanism, row, -mechanism->work[index]);
        if (row->inverse_pivot > 0)
            largest = fmax(largest,
                           fabs(mechanism->work[index]) /
                               (row->inverse_pivot * (1 + row->compliance / wm_row_weight(mechanism, row))));
    }
    wm_frames_look_ahead(mechanism, step);
    return largest;
}

// ---- Bounds

// The rates that a unit impulse along one row with bounds gives all of them.
static const double *responses_to(const wm_mechanism *mechanism, size_t bound) {
    joint_row *rows = mechanism->rows + mechanism->equation_count;
    double *responses = mechanism->responses + bound * mechanism->bound_count;
    if (rows[bound].has_responses)
        return responses;
    rows[bound].has_responses = true;
    wm_rows_clear_trials(mechanism);
    wm_row_push_trials(mechanism, &rows[bound], 1);
    wm_rows_hold_trials(mechanism);
    for (size_t other = 0; other < mechanism->bound_count; other++)
        responses[other] = wm_row_trial_rate(mechanism, &rows[other]);
    return responses;
}

// Of friction, its rate; of a stop, the rate at which it would just be reached.
static double excess_of(const wm_mechanism *mechanism, const joint_row *row, double step) {
    if (row->kind == FRICTION)
        return wm_row_rate(mechanism, row);
    const wm_joint *joint = &mechanism->joints[row->joint];
    const double *next = mechanism->frames[row->joint].next + row->coordinate;
    const double travel = joint->kind == WM_JOINT_BALL ? wm_vector_length(next) : *next;
    return row->sign * (travel - joint->stops[row->sign < 0]) / step;
}

// Relaxes a stop, or all the rows of one joint's friction. Gives the largest change of a rate.
static double relax(const wm_mechanism *mechanism, size_t first, size_t count, double duration) {
    joint_row *rows = mechanism->rows + mechanism->equation_count, *own = rows + first;
    if (own->kind == STOP && own->excess >= 0 && own->impulse + own->change == 0)
        return 0;
    double mobility = 0, wanted[3] = {0}, largest = 0;
    for (size_t part = 0; part < count; part++)
        mobility += responses_to(mechanism, first + part)[first + part];
    if (!(mobility > WM_LEAST_PIVOT * wm_row_weight(mechanism, own)))
        return 0;
    for (size_t part = 0; part < count; part++)
        wanted[part] = own[part].impulse + own[part].change - own[part].excess / mobility;
    const double size = wm_vector_length(wanted), limit = mechanism->joints[own->joint].friction * duration;
    const double share = own->kind == STOP ? wanted[0] > 0 : size > limit ? limit / size : 1;
    for (size_t part = 0; part < count; part++) {
        const double total = share * wanted[part] - own[part].impulse, change = total - own[part].change;
        const double *responses = responses_to(mechanism, first + part);
        own[part].change = total;
        for (size_t other = 0; other < mechanism->bound_count && change != 0; other++)
            rows[other].excess += change * responses[other];
        largest = fmax(largest, fabs(change) * mobility);
    }
    return largest;
}

// Gives the largest change of a rate. The equations must be met again afterwards.
static double meet_bounds(wm_mechanism *mechanism, double step, double duration, double least) {
    joint_row *rows = mechanism->rows + mechanism->equation_count;
    for (size_t index = 0; index < mechanism->bound_count; index++) {
        rows[index].excess = excess_of(mechanism, &rows[index], step);
        rows[index].change = 0;
    }
    double largest = 0;
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++) {
        double change = 0;
        for (size_t index = 0, count; index < mechanism->bound_count; index += count) {
            count =
                rows[index].kind == STOP ? 1 : (size_t)travel_count(&mechanism->joints[rows[index].joint]);
            change = fmax(change, relax(mechanism, index, count, duration));
        }
        largest = fmax(largest, change);
        if (change <= least)
            break;
    }
    for (size_t index = 0; index < mechanism->bound_count; index++)
        wm_row_push(mechanism, &rows[index], rows[index].change);
    if (largest > 0)
        wm_frames_look_ahead(mechanism, step);
    return largest;
}

// ---- A step

static void note_row(const wm_mechanism *mechanism, const joint_row *row, double duration) {
    const wm_joint *joint = &mechanism->joints[row->joint];
    const joint_frame *frame = &mechanism->frames[row->joint];
    wm_joint_state *state = &mechanism->states[row->joint];
    const double force = row->impulse / duration, rate = wm_row_rate(mechanism, row);
    for (int part = 0; part < WM_FREEDOMS; part++) {
        for (int end = 0; end < 2; end++)
            frame->members[end]->pull[part] += force * row->gradient[end][part];
        if ((part < TURNING) == (row->coordinate < TURNING))
            state->reaction[part] += force * row->gradient[0][part];
    }
    double braking = 0;
    if (row->kind == HELD) {
        double *broken = row->coordinate < TURNING ? &state->gap : &state->twist;
        *broken = hypot(*broken, frame->next[row->coordinate]);
    } else if (row->kind == SOFT) {
        braking = joint->damping * (row->last_rate + row->damper_share * (rate - row->last_rate));
    } else if (row->kind == FRICTION) {
        state->friction[row->coordinate - first_travel(joint)] = force;
        braking = -force;
    }
    state->power += braking * (rate + row->last_rate) / 2;
}

static double coordinate_rate(const joint_frame *frame, int coordinate, bool is_last) {
    double rate = 0;
    for (int end = 0; end < 2; end++)
        rate += dot_twist(frame->gradients[coordinate][end],
                          is_last ? frame->members[end]->last_twist : frame->members[end]->twist);
    return rate;
}

static void note_travel(const wm_mechanism *mechanism, size_t index, double step, double duration) {
    const wm_joint *joint = &mechanism->joints[index];
    const joint_frame *frame = &mechanism->frames[index];
    wm_joint_state *state = &mechanism->states[index];
    for (int part = 0; part < travel_count(joint); part++) {
        const int coordinate = first_travel(joint) + part;
        const double rate = coordinate_rate(frame, coordinate, false),
                     last = coordinate_rate(frame, coordinate, true);
        state->travel[part] = frame->next[coordinate];
        // The rate is that of the middle of the step. One that has jumped, as at a stop, is not carried on.
        state->rate[part] =
            rate + (fabs(rate - last) < fabs(rate) ? (rate - last) * step / (2 * duration) : 0);
    }
    state->energy += state->power * duration;
}

void wm_mechanism_solve(wm_mechanism *mechanism, double step, double duration) {
    const size_t row_count = mechanism->equation_count + mechanism->bound_count;
    wm_rows_aim(mechanism);
    double least = 0;
    for (size_t index = 0; index < row_count; index++) {
        joint_row *row = &mechanism->rows[index];
        least = fmax(least, tolerance * (1 + fabs(row->last_rate)));
        if (row->kind == FRICTION)
            wm_row_push(mechanism, row,
                        duration *
                            mechanism->states[row->joint]
                                .friction[row->coordinate - first_travel(&mechanism->joints[row->joint])]);
    }
    factorize(mechanism, step, duration);
    wm_frames_look_ahead(mechanism, step);
    meet_equations(mechanism, step);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double bounded = meet_bounds(mechanism, step, duration, least);
        if (fmax(meet_equations(mechanism, step), bounded) <= least)
            break;
    }
    for (wm_joint_state *state = mechanism->states; state < mechanism->states + mechanism->joint_count;
         state++)
        *state = (wm_joint_state){.energy = state->energy};
    for (size_t index = 0; index < row_count; index++)
        note_row(mechanism, &mechanism->rows[index], duration);
    for (size_t index = 0; index < mechanism->joint_count; index++)
        note_travel(mechanism, index, step, duration);
}

void wm_mechanism_note_start(const wm_mechanism *mechanism) {
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        const wm_joint *joint = &mechanism->joints[index];
        wm_joint_state *state = &mechanism->states[index];
        state->energy = 0;
        for (int part = 0; part < travel_count(joint); part++) {
            state->travel[part] = 0;
            state->rate[part] = coordinate_rate(&mechanism->frames[index], first_travel(joint) + part, true);
        }
    }
}

double wm_mechanism_spring_frequency(const wm_mechanism *mechanism, double highest) {
    double found = 0;
    for (const joint_row *row = mechanism->rows; row < mechanism->rows + mechanism->equation_count; row++) {
        const double own =
            row->kind == SOFT ? sqrt(mechanism->joints[row->joint].stiffness * row->mobility) : 0;
        found = own < highest ? fmax(found, own) : found;
    }
    return found;
}
