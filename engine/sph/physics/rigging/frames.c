#include "engine/sph/physics/rigging/frames.h"

#include <math.h>
#include <string.h>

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

static void find_axes(const wm_joint *joint, double axes[3][3]) {
    const bool is_steep = fabs(joint->axis[2]) > 0.9;
    memcpy(axes[0], joint->axis, sizeof joint->axis);
    wm_cross((const double[]){0, is_steep, !is_steep}, axes[0], axes[1]);
    const double length = wm_vector_length(axes[1]);
    for (int axis = 0; axis < 3; axis++)
        axes[1][axis] /= length;
    wm_cross(axes[0], axes[1], axes[2]);
}

void wm_frames_open(wm_mechanism *mechanism) {
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        const wm_joint *joint = &mechanism->joints[index];
        for (int end = 0; end < 2; end++)
            mechanism->frames[index].members[end] = wm_mechanism_member(mechanism, joint->bodies[end]);
        find_axes(joint, mechanism->frames[index].axes);
    }
}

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

void wm_frames_aim(const wm_mechanism *mechanism) {
    for (size_t index = 0; index < mechanism->joint_count; index++) {
        find_coordinates(mechanism, index, 0, mechanism->frames[index].now);
        find_gradients(&mechanism->joints[index], &mechanism->frames[index]);
    }
}

void wm_frames_look_ahead(const wm_mechanism *mechanism, double step) {
    for (size_t index = 0; index < mechanism->joint_count; index++)
        find_coordinates(mechanism, index, step, mechanism->frames[index].next);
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
