// A moving body that holds solids. Its clamped nodes move with it in every sub-step, and if it is free it
// takes their forces there too, since a stiff solid would make a later reaction unstable.

// As in engine/sph/physics/solids/state.h. Vectors are along the domain's axes; a pair is linear, then
// angular.
typedef struct {
    real4 turn;                // at the start of the step
    real4 start[2], change[2]; // of the velocity, which is half a sub-step behind
    real4 travel[2], mean[2];  // the mean velocity is state
    real4 drive[2];            // the acceleration of a driven body, or the wrench on a free one
    real4 rest[2];             // what the body's velocity lacks after its own step
    real4 halfway;             // the rotation since the start of the step, in the middle of a sub-step
    real response[36];         // the inverse of the mass matrix with the clamped nodes
} carrier_state;

typedef struct {
    real step, substep, last_step, last_substep;
    real lagging;  // see `trail` in substeps.cl
    real firmness; // of a contact with a plane: the square of its frequency times a cell's stable step
} step_sizes;

SPH_INLINE real3 carried_arm(__global const carrier_state *carrier, real3 lever) {
    const real3 arm = turned(carrier->turn, lever), swept = outer(carrier->halfway.xyz, arm);
    return arm + swept + outer(carrier->halfway.xyz, swept) / 2;
}

SPH_INLINE real3 carried_velocity(__global const carrier_state *carrier, real3 lever) {
    return (carrier->start[0] + carrier->change[0]).xyz +
           outer((carrier->start[1] + carrier->change[1]).xyz, carried_arm(carrier, lever));
}

SPH_INLINE void invert_masses(__global const body_constants *body, __global const clamp_masses *clamp,
                              real4 turn, __global real *response) {
    real rows[6][12];
    const real3 moment = turned(turn, VECTOR(clamp->moment));
    for (int row = 0; row < 6; row++) {
        const real3 unit = unit_vector(row % 3), own = turned((real4)(-turn.xyz, turn.w), unit);
        const real3 linear = row < 3 ? (body->mass + clamp->mass) * unit : outer(unit, moment),
                    angular = row < 3 ? outer(moment, unit)
                                      : inertia_times(body, turn, unit) +
                                            turned(turn, own.x * VECTOR(clamp->inertia) +
                                                             own.y * VECTOR(clamp->inertia + 3) +
                                                             own.z * VECTOR(clamp->inertia + 6));
        for (int column = 0; column < 6; column++) {
            const bool is_free = body->freedoms[row] * body->freedoms[column] != 0;
            rows[row][column] = is_free ? along(column < 3 ? linear : angular, column % 3) : row == column;
            rows[row][6 + column] = is_free && row == column;
        }
    }
    for (int pivot = 0; pivot < 6; pivot++)
        for (int row = 0; row < 6; row++) {
            const real factor = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
            for (int column = 0; column < 12; column++)
                rows[row][column] -= factor * rows[pivot][column];
        }
    for (int entry = 0; entry < 36; entry++)
        response[entry] = rows[entry / 6][6 + entry % 6] / rows[entry / 6][entry / 6];
}

SPH_INLINE twist own_rates_of(__global const body_constants *body, __global const body_pose *pose,
                              __global const body_memory *memory) {
    return body->kind == FREE ? (twist){VECTOR(memory->rates), VECTOR(memory->rates + 3)}
                              : (twist){VECTOR(pose->acceleration), VECTOR(pose->angular_acceleration)};
}

// After the body's kick, which is taken back and spread over the sub-steps.
__kernel void begin_carrier(uint body, uint team, step_sizes sizes, __global const body_constants *bodies,
                            __global const body_pose *poses, __global const body_pose *start_poses,
                            __global const body_memory *memories, __global const clamp_masses *clamps,
                            __global carrier_state *carriers, sph_constants kc) {
    TAKE_ITEM(item, 1);
    __global carrier_state *carrier = carriers + team;
    const twist rate = own_rates_of(bodies + body, poses + body, memories + body);
    const real back = (sizes.step + sizes.last_substep) / 2;
    const bool is_free = bodies[body].kind == FREE;
    carrier->turn = TURN(start_poses + body);
    carrier->start[0].xyz = VECTOR(poses[body].velocity) - back * rate.linear;
    carrier->start[1].xyz = VECTOR(poses[body].spin) - back * rate.angular;
    carrier->drive[0].xyz = is_free ? bodies[body].mass * rate.linear : rate.linear;
    carrier->drive[1].xyz =
        is_free ? inertia_times(bodies + body, carrier->turn, rate.angular) : rate.angular;
    FOR_EACH (part, 2) {
        carrier->change[part] = carrier->travel[part] = 0;
        if (sizes.last_step == 0)
            carrier->mean[part] = carrier->start[part];
    }
    for (int entry = 0; entry < 36; entry++)
        carrier->response[entry] = !is_free && entry % 7 == 0;
    if (is_free && kc.time >= bodies[body].release)
        invert_masses(bodies + body, clamps + team, carrier->turn, carrier->response);
}

// `pull` is the wrench of the solids.
SPH_INLINE void move_carrier(__global carrier_state *carrier, wrench pull, real kick, real substep) {
    const real3 force = carrier->drive[0].xyz + pull.force, torque = carrier->drive[1].xyz + pull.torque;
    real rates[6];
    for (int row = 0; row < 6; row++)
        rates[row] = inner(VECTOR(carrier->response + 6 * row), force) +
                     inner(VECTOR(carrier->response + 6 * row + 3), torque);
    FOR_EACH (part, 2) {
        carrier->change[part].xyz += kick * VECTOR(rates + 3 * part);
        carrier->travel[part] += substep * (carrier->start[part] + carrier->change[part]);
    }
    carrier->halfway = carrier->travel[1] - substep / 2 * (carrier->start[1] + carrier->change[1]);
}

// Gives a free body the mean velocity of the sub-steps for its drift, and its walls their acceleration.
__kernel void end_carrier(uint body, uint team, step_sizes sizes, __global const body_constants *bodies,
                          __global body_pose *poses, __global const body_memory *memories,
                          __global carrier_state *carriers) {
    TAKE_ITEM(item, 1);
    __global carrier_state *carrier = carriers + team;
    __global body_pose *pose = poses + body;
    const twist rates = own_rates_of(bodies + body, pose, memories + body);
    FOR_EACH (part, 2) {
        const real3 mean = carrier->travel[part].xyz / sizes.step, last = carrier->mean[part].xyz,
                    velocity = (carrier->start[part] + carrier->change[part]).xyz,
                    rate = part == 0 ? rates.linear : rates.angular;
        __global real *acceleration = part == 0 ? pose->acceleration : pose->angular_acceleration;
        STORE(part == 0 ? pose->velocity : pose->spin, mean);
        STORE(acceleration,
              VECTOR(acceleration) +
                  bodies[body].relaxation * (2 * (mean - last) / (sizes.step + sizes.last_step) - rate));
        carrier->rest[part].xyz = velocity - mean - (sizes.step - sizes.substep) / 2 * rate;
        carrier->mean[part].xyz = mean;
    }
}

// After the body's drift.
__kernel void settle_carrier(uint body, uint team, __global body_pose *poses,
                             __global const carrier_state *carriers) {
    TAKE_ITEM(item, 1);
    STORE(poses[body].velocity, VECTOR(poses[body].velocity) + carriers[team].rest[0].xyz);
    STORE(poses[body].spin, VECTOR(poses[body].spin) + carriers[team].rest[1].xyz);
}
