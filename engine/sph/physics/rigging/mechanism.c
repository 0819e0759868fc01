// The joints' impulses act along their directions at the start of a step, and are such that the joints hold
// at its end (SHAKE: Ryckaert, Ciccotti and Berendsen 1977). So nothing drifts, and no energy is lost.
// Springs and linear dampers are soft equations of the same system. Friction and stops have bounds, and are
// found by projected Gauss-Seidel on what the equations leave free.
#include "engine/sph/physics/rigging/rows.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 24, MOST_SWEEPS = 64 };

// The share of its way past a stop that a burdened member keeps in a step, so that it is not flung back.
static const double lasting_overrun = 0.8;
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

static bool is_burdened(const wm_mechanism *mechanism, const joint_row *row) {
    wm_member *const *members = mechanism->frames[row->joint].members;
    return members[0]->is_burdened || members[1]->is_burdened;
}

// Of a stop: the travel that is left with these coordinates.
static double room_of(const wm_mechanism *mechanism, const joint_row *row,
                      const double coordinates[WM_FREEDOMS]) {
    const wm_joint *joint = &mechanism->joints[row->joint];
    const double *own = coordinates + row->coordinate;
    return row->sign *
           ((joint->kind == WM_JOINT_BALL ? wm_vector_length(own) : *own) - joint->stops[row->sign < 0]);
}

// The twist of a burdened member is uncertain, and a stop or friction that relied on it could drive the
// member. So these go by the rate of the last step: a stop acts only if that reaches it.
static void start_stop(const wm_mechanism *mechanism, joint_row *row, double step) {
    row->is_fixed = is_burdened(mechanism, row) && mechanism->states[row->joint].is_stopped == 0 &&
                    room_of(mechanism, row, mechanism->frames[row->joint].now) + step * row->last_rate > 0;
}

// It starts from its last force. On a burdened member it opposes the last rate while it slips, and holds for
// a step when that rate has turned.
static void start_friction(const wm_mechanism *mechanism, joint_row *row, double duration) {
    const wm_joint *joint = &mechanism->joints[row->joint];
    const wm_joint_state *state = &mechanism->states[row->joint];
    const int part = row->coordinate - first_travel(joint);
    double rates[3] = {0};
    for (int other = 0; other < travel_count(joint); other++)
        rates[other] = row[other - part].last_rate;
    const bool slips = is_burdened(mechanism, row) && state->slips != 0 && state->is_stopped == 0;
    row->is_fixed = slips && wm_dot(rates, state->friction) < 0;
    row->limit = slips && !row->is_fixed ? INFINITY : duration * joint->friction;
    wm_row_push(mechanism, row,
                row->is_fixed ? -row->limit * rates[part] / wm_vector_length(rates)
                              : duration * state->friction[part]);
}

// Of friction, its rate; of a stop, the rate at which it would just be reached.
static double excess_of(const wm_mechanism *mechanism, const joint_row *row, double step) {
    if (row->kind == FRICTION)
        return wm_row_rate(mechanism, row);
    const joint_frame *frame = &mechanism->frames[row->joint];
    const double excused =
        is_burdened(mechanism, row) ? lasting_overrun * fmin(room_of(mechanism, row, frame->now), 0) : 0;
    return (room_of(mechanism, row, frame->next) - excused) / step;
}

// Relaxes a stop, or all the rows of one joint's friction. Gives the largest change of a rate.
static double relax(const wm_mechanism *mechanism, size_t first, size_t count) {
    joint_row *rows = mechanism->rows + mechanism->equation_count, *own = rows + first;
    if (own->is_fixed || (own->kind == STOP && own->excess >= 0 && own->impulse + own->change == 0))
        return 0;
    double mobility = 0, wanted[3] = {0}, largest = 0;
    for (size_t part = 0; part < count; part++)
        mobility += responses_to(mechanism, first + part)[first + part];
    if (!(mobility > WM_LEAST_PIVOT * wm_row_weight(mechanism, own)))
        return 0;
    for (size_t part = 0; part < count; part++)
        wanted[part] = own[part].impulse + own[part].change - own[part].excess / mobility;
    const double size = wm_vector_length(wanted);
    const double share = own->kind == STOP ? wanted[0] > 0 : size > own->limit ? own->limit / size : 1;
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
static double meet_bounds(wm_mechanism *mechanism, double step, double least) {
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
            change = fmax(change, relax(mechanism, index, count));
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
    const double force = row->impulse / duration;
    for (int part = 0; part < WM_FREEDOMS; part++) {
        for (int end = 0; end < 2; end++)
            frame->members[end]->pull[part] += force * row->gradient[end][part];
        if ((part < TURNING) == (row->coordinate < TURNING))
            state->reaction[part] += force * row->gradient[0][part];
    }
    if (row->kind == HELD) {
        double *broken = row->coordinate < TURNING ? &state->gap : &state->twist;
        *broken = hypot(*broken, frame->next[row->coordinate]);
    } else if (row->kind == FRICTION) {
        state->friction[row->coordinate - first_travel(joint)] = force;
        state->slips = wm_vector_length(state->friction) * duration > 0.999 * row->limit;
    } else if (row->kind == STOP && force > 0) {
        state->is_stopped = 1;
    }
}

// That a damper takes.
static double power_of(const wm_mechanism *mechanism, const joint_row *row, double duration) {
    const double rate = wm_row_rate(mechanism, row),
                 braking = row->kind == FRICTION
                               ? -row->impulse / duration
                               : mechanism->joints[row->joint].damping *
                                     (row->last_rate + row->damper_share * (rate - row->last_rate));
    return braking * (rate + row->last_rate) / 2;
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

void wm_mechanism_note_motion(const wm_mechanism *mechanism, double step, double duration) {
    wm_frames_look_ahead(mechanism, step);
    for (size_t index = 0; index < mechanism->equation_count + mechanism->bound_count; index++) {
        const joint_row *row = &mechanism->rows[index];
        if (row->kind == SOFT || row->kind == FRICTION)
            mechanism->states[row->joint].power += power_of(mechanism, row, duration);
    }
    for (size_t index = 0; index < mechanism->joint_count; index++)
        note_travel(mechanism, index, step, duration);
}

void wm_mechanism_solve(wm_mechanism *mechanism, double step, double duration) {
    const size_t row_count = mechanism->equation_count + mechanism->bound_count;
    wm_rows_aim(mechanism);
    double least = 0;
    for (size_t index = 0; index < row_count; index++) {
        joint_row *row = &mechanism->rows[index];
        least = fmax(least, tolerance * (1 + fabs(row->last_rate)));
        if (row->kind == FRICTION)
            start_friction(mechanism, row, duration);
        if (row->kind == STOP)
            start_stop(mechanism, row, step);
    }
    factorize(mechanism, step, duration);
    wm_frames_look_ahead(mechanism, step);
    meet_equations(mechanism, step);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const double bounded = meet_bounds(mechanism, step, least);
        if (fmax(meet_equations(mechanism, step), bounded) <= least)
            break;
    }
    for (wm_joint_state *state = mechanism->states; state < mechanism->states + mechanism->joint_count;
         state++)
        *state = (wm_joint_state){.travel = {state->travel[0]}, .energy = state->energy};
    for (size_t index = 0; index < row_count; index++)
        note_row(mechanism, &mechanism->rows[index], duration);
}

static bool has_held(const wm_mechanism *mechanism, const joint_row *row) {
    return row->has_responses &&
           (row->kind == STOP ? row->impulse > 0 : mechanism->states[row->joint].slips == 0);
}

void wm_mechanism_answer_trials(const wm_mechanism *mechanism) {
    joint_row *rows = mechanism->rows + mechanism->equation_count;
    wm_rows_hold_trials(mechanism);
    for (size_t index = 0; index < mechanism->bound_count; index++)
        rows[index].excess = wm_row_trial_rate(mechanism, &rows[index]);
    // Taken back, or springs and dampers would answer twice.
    for (size_t index = 0; index < mechanism->equation_count; index++)
        wm_row_push_trials(mechanism, &mechanism->rows[index], mechanism->work[index]);
    for (int sweep = 0; sweep < MOST_SWEEPS; sweep++)
        for (size_t index = 0; index < mechanism->bound_count; index++) {
            if (rows[index].excess == 0 || !has_held(mechanism, &rows[index]))
                continue;
            const double *responses = responses_to(mechanism, index);
            if (!(responses[index] > WM_LEAST_PIVOT * wm_row_weight(mechanism, &rows[index])))
                continue;
            const double impulse = -rows[index].excess / responses[index];
            wm_row_push_trials(mechanism, &rows[index], impulse);
            for (size_t other = 0; other < mechanism->bound_count; other++)
                rows[other].excess += impulse * responses[other];
            rows[index].excess = 0;
        }
    wm_rows_hold_trials(mechanism);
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
