#include "engine/sph/physics/rigging/rows.h"

#include <math.h>
#include <string.h>

static joint_row row_of(row_kind kind, size_t joint, int coordinate, double sign) {
    joint_row row = {kind, joint, coordinate, .sign = sign};
    row.weights[coordinate] = sign;
    return row;
}

static void list_rows(wm_mechanism *mechanism) {
    joint_row *row = mechanism->rows;
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        const wm_joint *joint = &mechanism->joints[index];
        for (int coordinate = 0; coordinate < WM_FREEDOMS; coordinate++)
            if (!travels_along(joint, coordinate))
                *row++ = row_of(HELD, index, coordinate, 1);
        for (int part = 0; part < travel_count(joint) && joint->stiffness + joint->damping > 0; part++)
            *row++ = row_of(SOFT, index, first_travel(joint) + part, 1);
    }
    mechanism->equation_count = (size_t)(row - mechanism->rows);
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        const wm_joint *joint = &mechanism->joints[index];
        for (int part = 0; part < travel_count(joint) && joint->friction > 0; part++)
            *row++ = row_of(FRICTION, index, first_travel(joint) + part, 1);
        for (int end = 0; end < 2; end++)
            if (isfinite(joint->stops[end]))
                *row++ = row_of(STOP, index, first_travel(joint), end == 0 ? 1 : -1);
    }
    mechanism->bound_count = (size_t)(row - mechanism->rows) - mechanism->equation_count;
}

static bool share_a_free_member(const joint_frame *first, const joint_frame *second) {
    for (int pair = 0; pair < 4; pair++)
        if (first->members[pair / 2] == second->members[pair % 2] && first->members[pair / 2]->is_free)
            return true;
    return false;
}

// The factor is stored from each row's first entry on, so chains and separate mechanisms cost in proportion
// to their size.
wm_status wm_mechanism_open(wm_arena *arena, wm_member *members, size_t body_count, const wm_joint *joints,
                            size_t joint_count, wm_mechanism *mechanism) {
    *mechanism = (wm_mechanism){joints, NULL, joint_count, members, .body_count = body_count};
    WM_TAKE(arena, mechanism->states, joint_count);
    WM_TAKE(arena, mechanism->frames, joint_count);
    WM_TAKE(arena, mechanism->rows, (WM_FREEDOMS + 4) * joint_count);
    wm_frames_open(mechanism);
    list_rows(mechanism);
    size_t size = 0;
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        joint_row *row = &mechanism->rows[index];
        while (!share_a_free_member(&mechanism->frames[row->joint],
                                    &mechanism->frames[mechanism->rows[row->first].joint]))
            row->first++;
        row->start = size;
        size += index - row->first;
    }
    WM_TAKE(arena, mechanism->factors, size);
    WM_TAKE(arena, mechanism->responses, mechanism->bound_count * mechanism->bound_count);
    WM_TAKE(arena, mechanism->work, WM_MAX(mechanism->equation_count, body_count + 1));
    return WM_OK;
}

static void aim_row(const wm_mechanism *mechanism, joint_row *row) {
    const joint_frame *frame = &mechanism->frames[row->joint];
    if (row->kind == STOP && mechanism->joints[row->joint].kind == WM_JOINT_BALL) {
        const double angle = wm_vector_length(frame->now + TURNING);
        for (int axis = TURNING; axis < WM_FREEDOMS; axis++)
            row->weights[axis] = angle > 0 ? -frame->now[axis] / angle : 0;
    }
    memset(row->gradient, 0, sizeof row->gradient);
    memset(row->response, 0, sizeof row->response);
    row->impulse = row->last_rate = row->compliance = 0;
    row->is_fixed = row->has_responses = false;
    for (int end = 0; end < 2; end++) {
        for (int coordinate = 0; coordinate < WM_FREEDOMS; coordinate++)
            for (int part = 0; part < WM_FREEDOMS && row->weights[coordinate] != 0; part++)
                row->gradient[end][part] +=
                    row->weights[coordinate] * frame->gradients[coordinate][end][part];
        wm_member_respond(frame->members[end], row->gradient[end], 1, row->response[end]);
        row->last_rate += dot_twist(row->gradient[end], frame->members[end]->last_twist);
    }
}

void wm_rows_aim(wm_mechanism *mechanism) {
    wm_frames_aim(mechanism);
    for (size_t index = 0; index < mechanism->equation_count + mechanism->bound_count; index++)
        aim_row(mechanism, &mechanism->rows[index]);
}

double wm_row_rate(const wm_mechanism *mechanism, const joint_row *row) {
    wm_member *const *members = mechanism->frames[row->joint].members;
    return dot_twist(row->gradient[0], members[0]->twist) + dot_twist(row->gradient[1], members[1]->twist);
}

void wm_row_push(const wm_mechanism *mechanism, joint_row *row, double impulse) {
    row->impulse += impulse;
    for (int end = 0; end < 2; end++)
        for (int part = 0; part < WM_FREEDOMS; part++)
            mechanism->frames[row->joint].members[end]->twist[part] += impulse * row->response[end][part];
}

double wm_row_trial_rate(const wm_mechanism *mechanism, const joint_row *row) {
    wm_member *const *members = mechanism->frames[row->joint].members;
    return dot_twist(row->gradient[0], members[0]->trial) + dot_twist(row->gradient[1], members[1]->trial);
}

void wm_row_push_trials(const wm_mechanism *mechanism, const joint_row *row, double impulse) {
    for (int end = 0; end < 2; end++)
        for (int part = 0; part < WM_FREEDOMS; part++)
            mechanism->frames[row->joint].members[end]->trial[part] += impulse * row->response[end][part];
}

// The rate that a unit impulse along one row gives another.
static double coupling(const wm_mechanism *mechanism, const joint_row *first, const joint_row *second) {
    double sum = 0;
    for (int pair = 0; pair < 4; pair++)
        if (mechanism->frames[first->joint].members[pair / 2] ==
            mechanism->frames[second->joint].members[pair % 2])
            sum += dot_twist(first->gradient[pair / 2], second->response[pair % 2]);
    return sum;
}

double wm_row_weight(const wm_mechanism *mechanism, const joint_row *row) {
    double sum = 0;
    for (int end = 0; end < 2; end++) {
        const wm_member *member = mechanism->frames[row->joint].members[end];
        const double *gradient = row->gradient[end];
        for (int axis = 0; axis < 3; axis++)
            sum += member->inverse_mass[axis] * wm_dot(gradient, gradient) +
                   member->inverse_inertia[axis][axis] * wm_dot(gradient + TURNING, gradient + TURNING);
    }
    return sum;
}

// A row of L D L^T.
void wm_row_eliminate(const wm_mechanism *mechanism, size_t index) {
    joint_row *row = &mechanism->rows[index];
    double *scaled = mechanism->work; // the row of L D
    double pivot = coupling(mechanism, row, row);
    for (size_t column = row->first; column < index; column++) {
        const joint_row *earlier = &mechanism->rows[column];
        double entry = coupling(mechanism, row, earlier);
        for (size_t inner = WM_MAX(row->first, earlier->first); inner < column; inner++)
            entry -= scaled[inner] * mechanism->factors[earlier->start + inner - earlier->first];
        scaled[column] = entry;
        mechanism->factors[row->start + column - row->first] = entry * earlier->inverse_pivot;
        pivot -= entry * entry * earlier->inverse_pivot;
    }
    row->mobility = fmax(pivot, 0);
}

void wm_row_set_pivot(const wm_mechanism *mechanism, joint_row *row) {
    const double pivot = row->mobility + row->compliance;
    row->inverse_pivot = pivot > WM_LEAST_PIVOT * wm_row_weight(mechanism, row) ? 1 / pivot : 0;
}

void wm_rows_substitute(const wm_mechanism *mechanism) {
    double *values = mechanism->work;
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        const joint_row *row = &mechanism->rows[index];
        for (size_t column = row->first; column < index; column++)
            values[index] -= mechanism->factors[row->start + column - row->first] * values[column];
    }
    for (size_t index = 0; index < mechanism->equation_count; index++)
        values[index] *= mechanism->rows[index].inverse_pivot;
    for (size_t index = mechanism->equation_count; index-- > 0;) {
        const joint_row *row = &mechanism->rows[index];
        for (size_t column = row->first; column < index; column++)
            values[column] -= mechanism->factors[row->start + column - row->first] * values[index];
    }
}

void wm_rows_clear_trials(const wm_mechanism *mechanism) {
    for (size_t index = 0; index <= mechanism->body_count; index++)
        memset(mechanism->members[index].trial, 0, sizeof mechanism->members[index].trial);
}

void wm_rows_hold_trials(const wm_mechanism *mechanism) {
    for (size_t index = 0; index < mechanism->equation_count; index++)
        mechanism->work[index] = wm_row_trial_rate(mechanism, &mechanism->rows[index]);
    wm_rows_substitute(mechanism);
    for (size_t index = 0; index < mechanism->equation_count; index++)
        wm_row_push_trials(mechanism, &mechanism->rows[index], -mechanism->work[index]);
}

bool wm_mechanism_lets_travel(wm_mechanism *mechanism, size_t joint) {
    wm_rows_aim(mechanism);
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        joint_row *row = &mechanism->rows[index];
        row->compliance = row->kind == SOFT ? 1e100 : 0;
        wm_row_eliminate(mechanism, index);
        wm_row_set_pivot(mechanism, row);
    }
    for (int part = 0; part < travel_count(&mechanism->joints[joint]); part++) {
        joint_row row = row_of(FRICTION, joint, first_travel(&mechanism->joints[joint]) + part, 1);
        aim_row(mechanism, &row);
        wm_rows_clear_trials(mechanism);
        wm_row_push_trials(mechanism, &row, 1);
        wm_rows_hold_trials(mechanism);
        if (wm_row_trial_rate(mechanism, &row) > WM_LEAST_PIVOT * wm_row_weight(mechanism, &row))
            return true;
    }
    return false;
}
