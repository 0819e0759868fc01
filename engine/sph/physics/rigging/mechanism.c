// The joints' impulses act along their directions at the start of a step, and are such that the joints hold
// at its end (SHAKE: Ryckaert, Ciccotti and Berendsen 1977). So nothing drifts, and no energy is lost.
// Springs and linear dampers are soft equations of the same system. Friction and stops have bounds, and are
// found by projected Gauss-Seidel on what the equations leave free.
#include "engine/sph/physics/rigging/mechanism.h"

#include "engine/sph/physics/bodies/rotation.h"

#include <math.h>
#include <string.h>

enum { MOST_ROUNDS = 24, MOST_SWEEPS = 64, TURNING = WM_FIRST_ROTATION };

// An equation that keeps less than this share of its weight follows from earlier ones, or from locks.
static const double least_pivot = 1e-11;
// In m/s or rad/s, beside the members' speeds.
static const double tolerance = 1e-10;

// A joint has six coordinates: the shifts of its first body against the second along three axes that turn
// with the second, and the turns about those. The first axis is the joint's own.
typedef struct wm_joint_frame {
    wm_member *members[2];
    double axes[3][3];
    double now[WM_FREEDOMS], next[WM_FREEDOMS];
    double gradients[WM_FREEDOMS][2][WM_FREEDOMS]; // of each coordinate's rate, by the twist of each member
} joint_frame;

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
    double inverse_pivot;
    double excess, change; // of one with bounds
    bool has_responses;
} joint_row;

static double dot_twist(const double first[WM_FREEDOMS], const double second[WM_FREEDOMS]) {
    return wm_dot(first, second) + wm_dot(first + TURNING, second + TURNING);
}

void wm_member_respond(const wm_member *member, const double wrench[WM_FREEDOMS], double scale,
                       double twist[WM_FREEDOMS]) {
    for (int axis = 0; axis < 3; axis++) {
        twist[axis] += scale * member->inverse_mass[axis] * wrench[axis];
        twist[TURNING + axis] += scale * wm_dot(member->inverse_inertia[axis], wrench + TURNING);
    }
}

void wm_member_carry(const wm_member *member, const double point[3], double arm[3], double place[3]) {
    double lever[3];
    wm_subtract(point, member->reference, lever);
    wm_turn_apply(member->turn, lever, arm);
    for (int axis = 0; axis < 3; axis++)
        place[axis] = member->reference[axis] + member->shift[axis] + arm[axis];
}

static int first_travel(const wm_joint *joint) {
    return joint->kind == WM_JOINT_SLIDER ? 0 : TURNING;
}

static int travel_count(const wm_joint *joint) {
    return joint->kind == WM_JOINT_BALL ? 3 : joint->kind != WM_JOINT_FIXED;
}

static bool travels_along(const wm_joint *joint, int coordinate) {
    return coordinate >= first_travel(joint) && coordinate < first_travel(joint) + travel_count(joint);
}

// ---- The rows and the shape of their matrix

static void find_axes(const wm_joint *joint, double axes[3][3]) {
    const bool is_steep = fabs(joint->axis[2]) > 0.9;
    memcpy(axes[0], joint->axis, sizeof joint->axis);
    wm_cross((const double[]){0, is_steep, !is_steep}, axes[0], axes[1]);
    const double length = wm_vector_length(axes[1]);
    for (int axis = 0; axis < 3; axis++)
        axes[1][axis] /= length;
    wm_cross(axes[0], axes[1], axes[2]);
}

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
    for (size_t index = 0; index < joint_count; index++) {
        for (int end = 0; end < 2; end++)
            mechanism->frames[index].members[end] = wm_mechanism_member(mechanism, joints[index].bodies[end]);
        find_axes(&joints[index], mechanism->frames[index].axes);
    }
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

// ---- Geometry

static wm_member coasted(const wm_member *member, double time) {
    wm_member moved = *member;
    double rotation[3], turn[4];
    for (int axis = 0; axis < 3; axis++) {
        moved.shift[axis] += time * member->twist[axis];
        rotation[axis] = time * member->twist[TURNING + axis];
    }
    wm_turn_about(rotation, turn);
    wm_turn_product(turn, member->turn, moved.turn);
    return moved;
}

// After the members have coasted for this time.
static void find_coordinates(const wm_mechanism *mechanism, size_t index, double time,
                             double coordinates[WM_FREEDOMS]) {
    const wm_joint *joint = &mechanism->joints[index];
    const joint_frame *frame = &mechanism->frames[index];
    const wm_member first = coasted(frame->members[0], time), second = coasted(frame->members[1], time);
    const double back[4] = {-second.turn[0], -second.turn[1], -second.turn[2], second.turn[3]};
    double arm[3], places[2][3], shift[3], turn[4], rotation[3];
    wm_member_carry(&first, joint->point, arm, places[0]);
    wm_member_carry(&second, joint->point, arm, places[1]);
    wm_subtract(places[0], places[1], arm);
    wm_turn_apply(back, arm, shift);
    wm_turn_product(back, first.turn, turn);
    if (joint->kind == WM_JOINT_HINGE) {
        wm_turn_apply(turn, joint->axis, arm);
        wm_cross(joint->axis, arm, rotation);
    } else {
        wm_turn_difference(turn, (const double[]){0, 0, 0, 1}, rotation);
    }
    for (int axis = 0; axis < 3; axis++) {
        coordinates[axis] = wm_dot(shift, frame->axes[axis]);
        coordinates[TURNING + axis] = wm_dot(rotation, frame->axes[axis]);
    }
    if (joint->kind == WM_JOINT_HINGE) {
        const double angle = 2 * atan2(wm_dot(turn, joint->axis), turn[3]);
        coordinates[TURNING] =
            angle + 2 * WM_PI * round((mechanism->states[index].travel[0] - angle) / (2 * WM_PI));
    }
}

// Both members take the force at the first one's point.
static void find_gradients(const wm_joint *joint, joint_frame *frame) {
    double arms[2][3], place[3];
    wm_member_carry(frame->members[0], joint->point, arms[0], place);
    wm_subtract(place, frame->members[1]->reference, arms[1]);
    wm_subtract(arms[1], frame->members[1]->shift, arms[1]);
    memset(frame->gradients, 0, sizeof frame->gradients);
    for (int axis = 0; axis < 3; axis++) {
        double direction[3];
        wm_turn_apply(frame->members[1]->turn, frame->axes[axis], direction);
        for (int end = 0; end < 2; end++) {
            double *gradient = frame->gradients[axis][end];
            for (int part = 0; part < 3; part++)
                gradient[part] = frame->gradients[TURNING + axis][end][TURNING + part] =
                    end == 0 ? direction[part] : -direction[part];
            wm_cross(arms[end], gradient, gradient + TURNING);
        }
    }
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
    row->has_responses = false;
    for (int end = 0; end < 2; end++) {
        for (int coordinate = 0; coordinate < WM_FREEDOMS; coordinate++)
            for (int part = 0; part < WM_FREEDOMS && row->weights[coordinate] != 0; part++)
                row->gradient[end][part] +=
                    row->weights[coordinate] * frame->gradients[coordinate][end][part];
        wm_member_respond(frame->members[end], row->gradient[end], 1, row->response[end]);
        row->last_rate += dot_twist(row->gradient[end], frame->members[end]->last_twist);
    }
}

static void aim_rows(wm_mechanism *mechanism) {
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        find_coordinates(mechanism, index, 0, mechanism->frames[index].now);
        find_gradients(&mechanism->joints[index], &mechanism->frames[index]);
    }
    for (size_t index = 0; index < mechanism->equation_count + mechanism->bound_count; index++)
        aim_row(mechanism, &mechanism->rows[index]);
}

static double rate_of(const wm_mechanism *mechanism, const joint_row *row) {
    wm_member *const *members = mechanism->frames[row->joint].members;
    return dot_twist(row->gradient[0], members[0]->twist) + dot_twist(row->gradient[1], members[1]->twist);
}

static void push(const wm_mechanism *mechanism, joint_row *row, double impulse) {
    row->impulse += impulse;
    for (int end = 0; end < 2; end++)
        for (int part = 0; part < WM_FREEDOMS; part++)
            mechanism->frames[row->joint].members[end]->twist[part] += impulse * row->response[end][part];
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

// About its coupling with itself, if it lay along its members' freedoms.
static double weight_of(const wm_mechanism *mechanism, const joint_row *row) {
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

// ---- Equations

// A spring and a damper are centred in time while the step resolves them, and become backward as they
// stiffen. So they are of second order, and stable at any strength.
static void soften(const wm_mechanism *mechanism, joint_row *row, double step, double duration) {
    const wm_joint *joint = &mechanism->joints[row->joint];
    const double mobility = fmax(coupling(mechanism, row, row), 1e-30);
    const double phase_squared = joint->stiffness * mobility * step * step,
                 decay = joint->damping * mobility * step;
    row->damper_share = 0.5 + 0.5 * decay / (1 + decay);
    const double resistance =
        joint->stiffness * step * phase_squared / (1 + phase_squared) + joint->damping * row->damper_share;
    const double stretch = mechanism->frames[row->joint].now[row->coordinate] - joint->rest;
    row->compliance = 1 / (duration * fmax(resistance, 1e-100));
    row->bias =
        duration * (joint->stiffness * stretch + joint->damping * (1 - row->damper_share) * row->last_rate);
}

// L D L^T.
static void factorize(wm_mechanism *mechanism) {
    joint_row *rows = mechanism->rows;
    double *scaled = mechanism->work; // the row of L D
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        joint_row *row = &rows[index];
        double pivot = coupling(mechanism, row, row) + row->compliance;
        for (size_t column = row->first; column < index; column++) {
            const joint_row *earlier = &rows[column];
            double entry = coupling(mechanism, row, earlier);
            for (size_t inner = WM_MAX(row->first, earlier->first); inner < column; inner++)
                entry -= scaled[inner] * mechanism->factors[earlier->start + inner - earlier->first];
            scaled[column] = entry;
            mechanism->factors[row->start + column - row->first] = entry * earlier->inverse_pivot;
            pivot -= entry * entry * earlier->inverse_pivot;
        }
        row->inverse_pivot = pivot > least_pivot * weight_of(mechanism, row) ? 1 / pivot : 0;
    }
}

// Turns the rates in `work` into the impulses that cause them.
static void substitute(const wm_mechanism *mechanism) {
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

static void look_ahead(const wm_mechanism *mechanism, double step) {
    for (size_t index = 0; index < mechanism->joint_count; index++)
        find_coordinates(mechanism, index, step, mechanism->frames[index].next);
}

// One round of Newton's method, with the matrix of the step's start. Gives about the largest change of a
// rate.
static double meet_equations(wm_mechanism *mechanism, double step) {
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        const joint_row *row = &mechanism->rows[index];
        mechanism->work[index] = row->kind == HELD
                                     ? mechanism->frames[row->joint].next[row->coordinate] / step
                                     : rate_of(mechanism, row) + row->compliance * (row->impulse + row->bias);
    }
    substitute(mechanism);
    double largest = 0;
    for (size_t index = 0; index < mechanism->equation_count; index++) {
        joint_row *row = &mechanism->rows[index];
        push(mechanism, row, -mechanism->work[index]);
        if (row->inverse_pivot > 0)
            largest =
                fmax(largest, fabs(mechanism->work[index]) /
                                  (row->inverse_pivot * (1 + row->compliance / weight_of(mechanism, row))));
    }
    look_ahead(mechanism, step);
    return largest;
}

// ---- Bounds

// Leaves in `work` the opposite of the impulses with which the equations answer a unit one along this row.
static void find_answer(const wm_mechanism *mechanism, const joint_row *row) {
    for (size_t index = 0; index < mechanism->equation_count; index++)
        mechanism->work[index] = coupling(mechanism, &mechanism->rows[index], row);
    substitute(mechanism);
}

// The coupling while the equations hold, after find_answer for `second`.
static double free_coupling(const wm_mechanism *mechanism, const joint_row *first, const joint_row *second) {
    double sum = coupling(mechanism, first, second);
    for (size_t index = 0; index < mechanism->equation_count; index++)
        if (mechanism->work[index] != 0)
            sum -= coupling(mechanism, first, &mechanism->rows[index]) * mechanism->work[index];
    return sum;
}

// The rates that a unit impulse along one row with bounds gives all of them.
static const double *responses_to(const wm_mechanism *mechanism, size_t bound) {
    joint_row *rows = mechanism->rows + mechanism->equation_count;
    double *responses = mechanism->responses + bound * mechanism->bound_count;
    if (rows[bound].has_responses)
        return responses;
    rows[bound].has_responses = true;
    find_answer(mechanism, &rows[bound]);
    for (size_t index = 0; index <= mechanism->body_count; index++)
        memset(mechanism->members[index].trial, 0, sizeof mechanism->members[index].trial);
    for (size_t index = 0; index <= mechanism->equation_count; index++) {
        const bool is_own = index == mechanism->equation_count;
        const joint_row *row = is_own ? &rows[bound] : &mechanism->rows[index];
        for (int end = 0; end < 2; end++)
            for (int part = 0; part < WM_FREEDOMS; part++)
                mechanism->frames[row->joint].members[end]->trial[part] +=
                    (is_own ? 1 : -mechanism->work[index]) * row->response[end][part];
    }
    for (size_t other = 0; other < mechanism->bound_count; other++) {
        wm_member *const *members = mechanism->frames[rows[other].joint].members;
        responses[other] = dot_twist(rows[other].gradient[0], members[0]->trial) +
                           dot_twist(rows[other].gradient[1], members[1]->trial);
    }
    return responses;
}

// Of friction, its rate; of a stop, the rate at which it would just be reached.
static double excess_of(const wm_mechanism *mechanism, const joint_row *row, double step) {
    if (row->kind == FRICTION)
        return rate_of(mechanism, row);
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
    if (!(mobility > least_pivot * weight_of(mechanism, own)))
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
        push(mechanism, &rows[index], rows[index].change);
    if (largest > 0)
        look_ahead(mechanism, step);
    return largest;
}

// ---- A step

static void note_row(const wm_mechanism *mechanism, const joint_row *row, double duration) {
    const wm_joint *joint = &mechanism->joints[row->joint];
    const joint_frame *frame = &mechanism->frames[row->joint];
    wm_joint_state *state = &mechanism->states[row->joint];
    const double force = row->impulse / duration, rate = rate_of(mechanism, row);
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

static void note_travel(const wm_mechanism *mechanism, size_t index, double step, double duration) {
    const wm_joint *joint = &mechanism->joints[index];
    const joint_frame *frame = &mechanism->frames[index];
    wm_joint_state *state = &mechanism->states[index];
    for (int part = 0; part < travel_count(joint); part++) {
        const int coordinate = first_travel(joint) + part;
        double rate = 0, last = 0;
        for (int end = 0; end < 2; end++) {
            rate += dot_twist(frame->gradients[coordinate][end], frame->members[end]->twist);
            last += dot_twist(frame->gradients[coordinate][end], frame->members[end]->last_twist);
        }
        state->travel[part] = frame->next[coordinate];
        // The rate is that of the middle of the step. One that has jumped, as at a stop, is not carried on.
        state->rate[part] =
            rate + (fabs(rate - last) < fabs(rate) ? (rate - last) * step / (2 * duration) : 0);
    }
    state->energy += state->power * duration;
}

void wm_mechanism_solve(wm_mechanism *mechanism, double step, double duration) {
    const size_t row_count = mechanism->equation_count + mechanism->bound_count;
    aim_rows(mechanism);
    double least = 0;
    for (size_t index = 0; index < row_count; index++) {
        joint_row *row = &mechanism->rows[index];
        least = fmax(least, tolerance * (1 + fabs(row->last_rate)));
        if (row->kind == SOFT)
            soften(mechanism, row, step, duration);
        if (row->kind == FRICTION)
            push(mechanism, row,
                 duration * mechanism->states[row->joint]
                                .friction[row->coordinate - first_travel(&mechanism->joints[row->joint])]);
    }
    factorize(mechanism);
    look_ahead(mechanism, step);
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

bool wm_mechanism_lets_travel(wm_mechanism *mechanism, size_t joint) {
    aim_rows(mechanism);
    for (size_t index = 0; index < mechanism->equation_count; index++)
        mechanism->rows[index].compliance = mechanism->rows[index].kind == SOFT ? 1e100 : 0;
    factorize(mechanism);
    for (int part = 0; part < travel_count(&mechanism->joints[joint]); part++) {
        joint_row row = row_of(FRICTION, joint, first_travel(&mechanism->joints[joint]) + part, 1);
        aim_row(mechanism, &row);
        find_answer(mechanism, &row);
        if (free_coupling(mechanism, &row, &row) > least_pivot * weight_of(mechanism, &row))
            return true;
    }
    return false;
}

void wm_mechanism_find_tearing(wm_mechanism *mechanism, size_t joint, double speeds[2]) {
    joint_frame *frame = &mechanism->frames[joint];
    find_gradients(&mechanism->joints[joint], frame);
    speeds[0] = speeds[1] = 0;
    for (int coordinate = 0; coordinate < WM_FREEDOMS; coordinate++)
        if (!travels_along(&mechanism->joints[joint], coordinate))
            speeds[coordinate / TURNING] =
                hypot(speeds[coordinate / TURNING],
                      dot_twist(frame->gradients[coordinate][0], frame->members[0]->twist) +
                          dot_twist(frame->gradients[coordinate][1], frame->members[1]->twist));
}

// A force at an arm resists a turn across it as a spring would.
double wm_mechanism_frequency(const wm_mechanism *mechanism) {
    double *squares = mechanism->work, highest = 0;
    memset(squares, 0, (mechanism->body_count + 1) * sizeof *squares);
    for (size_t index = 0; index < 2 * mechanism->joint_count; index++) {
        const joint_frame *frame = &mechanism->frames[index / 2];
        const wm_member *member = frame->members[index % 2];
        double reach = 0, mobility = 0;
        for (int axis = 0; axis < 3; axis++) {
            double twist[WM_FREEDOMS] = {0};
            const double *moment = frame->gradients[axis][index % 2] + TURNING;
            wm_member_respond(member, frame->gradients[axis][index % 2], 1, twist);
            reach += wm_dot(moment, moment) / 2;
            mobility += wm_dot(moment, twist + TURNING);
        }
        double *square = &squares[member - mechanism->members];
        *square +=
            reach > 0 ? wm_vector_length(mechanism->states[index / 2].reaction) * mobility / sqrt(reach) : 0;
        highest = fmax(highest, *square);
    }
    return sqrt(highest);
}
