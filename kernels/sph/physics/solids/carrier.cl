// A moving body that holds solids. Its clamped nodes move with it in every sub-step, and if it is free it
// takes their forces there too, since a stiff solid would make a later reaction unstable.

// As in engine/sph/physics/solids/state.h. Vectors are along the domain's axes; a pair is linear, then
// angular.
typedef struct {
    real4 turn;                // at the start of the step
    real4 start[2], change[2]; // of the velocity, which is half a sub-step behind
    real4 travel[2], mean[2];  // the mean velocity is state
    real4 rate[2];             // the acceleration of the body's own step; state
    real4 drive[2];            // the opposite of the solids' wrench that would leave it at that
    real4 rest[2];             // what the body's velocity lacks after its own step
    real4 halfway;             // the rotation since the start of the step, in the middle of a sub-step
    real response[36];         // the inverse of the mass matrix with the clamped nodes
    real4 burden[2];           // the solids' wrench in the last step, which joints reckon with; state
    real4 impulse[2], mean_impulse[2]; // of the solids beyond that, so far and over the step
} carrier_state;

// The twist that each part of a wrench on the carrier gives a body, while the joints hold.
typedef struct {
    real twists[36];
} body_response;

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

SPH_INLINE wrench clamp_times(__global const clamp_masses *clamp, real4 turn, twist rate) {
    const real3 moment = turned(turn, VECTOR(clamp->moment)),
                own = turned((real4)(-turn.xyz, turn.w), rate.angular);
    return (wrench){clamp->mass * rate.linear + outer(rate.angular, moment),
                    outer(moment, rate.linear) +
                        turned(turn, own.x * VECTOR(clamp->inertia) + own.y * VECTOR(clamp->inertia + 3) +
                                         own.z * VECTOR(clamp->inertia + 6))};
}

SPH_INLINE real3 unit_part(int index, int part) {
    return index / 3 == part ? unit_vector(index % 3) : (real3)0;
}

SPH_INLINE twist response_to(__global const carrier_state *carrier, wrench load) {
    real rates[6];
    for (int row = 0; row < 6; row++)
        rates[row] = inner(VECTOR(carrier->response + 6 * row), load.force) +
                     inner(VECTOR(carrier->response + 6 * row + 3), load.torque);
    return (twist){VECTOR(rates), VECTOR(rates + 3)};
}

// Locks and joints leave the response without an inverse, so the clamp's mass matrix is split into terms of
// rank one, which are added by the formula of Sherman and Morrison.
SPH_INLINE void add_clamp(__global const clamp_masses *clamp, __global carrier_state *carrier) {
    real masses[6][6], least[6];
    for (int row = 0; row < 6; row++) {
        const wrench column =
            clamp_times(clamp, carrier->turn, (twist){unit_part(row, 0), unit_part(row, 1)});
        STORE(masses[row], column.force);
        STORE(masses[row] + 3, column.torque);
        least[row] = REAL(1e-5) * masses[row][row];
    }
    for (int pivot = 0; pivot < 6; pivot++) {
        const real mass = masses[pivot][pivot];
        if (!(mass > least[pivot] && mass > 0))
            continue;
        const wrench term = {VECTOR(masses[pivot]) / mass, VECTOR(masses[pivot] + 3) / mass};
        const twist moved = response_to(carrier, term);
        const real share =
            mass / (1 + mass * (inner(moved.linear, term.force) + inner(moved.angular, term.torque)));
        real terms[6], moves[6];
        STORE(terms, term.force);
        STORE(terms + 3, term.torque);
        STORE(moves, moved.linear);
        STORE(moves + 3, moved.angular);
        for (int entry = 0; entry < 36; entry++) {
            carrier->response[entry] -= share * moves[entry / 6] * moves[entry % 6];
            masses[entry / 6][entry % 6] -= mass * terms[entry / 6] * terms[entry % 6];
        }
    }
}

SPH_INLINE twist own_rates_of(__global const body_constants *body, __global const body_pose *pose,
                              __global const body_memory *memory) {
    return body->kind == FREE ? (twist){VECTOR(memory->rates), VECTOR(memory->rates + 3)}
                              : (twist){VECTOR(pose->acceleration), VECTOR(pose->angular_acceleration)};
}

// After the body's kick, which is taken back and spread over the sub-steps.
__kernel void begin_carrier(uint body, uint team, step_sizes sizes, uint has_joints, body_response jointed,
                            __global const body_constants *bodies, __global const body_pose *poses,
                            __global const body_pose *start_poses, __global const body_memory *memories,
                            __global const clamp_masses *clamps, __global carrier_state *carriers,
                            sph_constants kc) {
    TAKE_ITEM(item, 1);
    __global carrier_state *carrier = carriers + team;
    const twist rate = own_rates_of(bodies + body, poses + body, memories + body);
    const real back = (sizes.step + sizes.last_substep) / 2;
    carrier->turn = TURN(start_poses + body);
    carrier->start[0].xyz = VECTOR(poses[body].velocity) - back * rate.linear;
    carrier->start[1].xyz = VECTOR(poses[body].spin) - back * rate.angular;
    // The body's own step corrects the last half step for the change of its rate, which the clamp resists
    // too.
    const wrench inertia = clamp_times(clamps + team, carrier->turn, rate),
                 jerk = clamp_times(
                     clamps + team, carrier->turn,
                     (twist){carrier->rate[0].xyz - rate.linear, carrier->rate[1].xyz - rate.angular});
    FOR_EACH (part, 2) {
        carrier->rate[part].xyz = part == 0 ? rate.linear : rate.angular;
        carrier->drive[part].xyz = -carrier->burden[part].xyz - (part == 0 ? inertia.force : inertia.torque);
        carrier->impulse[part].xyz =
            (sizes.last_step - sizes.last_substep) / 2 * (part == 0 ? jerk.force : jerk.torque);
        carrier->travel[part] = carrier->mean_impulse[part] = 0;
        if (sizes.last_step == 0)
            carrier->mean[part] = carrier->start[part];
    }
    const body_scene scene = {.bodies = bodies, .poses = start_poses, .k = &kc};
    for (int row = 0; row < 6; row++) {
        twist moved = {VECTOR(jointed.twists + 6 * row), VECTOR(jointed.twists + 6 * row + 3)};
        if (!has_joints && bodies[body].kind == FREE)
            moved = response(&scene, body, (wrench){unit_part(row, 0), unit_part(row, 1)});
        STORE(carrier->response + 6 * row, moved.linear);
        STORE(carrier->response + 6 * row + 3, moved.angular);
    }
    add_clamp(clamps + team, carrier);
    const twist change = response_to(carrier, (wrench){carrier->impulse[0].xyz, carrier->impulse[1].xyz});
    carrier->change[0].xyz = change.linear;
    carrier->change[1].xyz = change.angular;
}

// `pull` is the wrench of the solids.
SPH_INLINE void move_carrier(__global carrier_state *carrier, wrench pull, real kick, real substep) {
    const wrench excess = {carrier->drive[0].xyz + pull.force, carrier->drive[1].xyz + pull.torque};
    const twist rate = response_to(carrier, excess);
    FOR_EACH (part, 2) {
        carrier->change[part].xyz +=
            kick * (carrier->rate[part].xyz + (part == 0 ? rate.linear : rate.angular));
        carrier->travel[part] += substep * (carrier->start[part] + carrier->change[part]);
        carrier->impulse[part].xyz += kick * (part == 0 ? excess.force : excess.torque);
        carrier->mean_impulse[part] += substep * carrier->impulse[part];
    }
    carrier->halfway = carrier->travel[1] - substep / 2 * (carrier->start[1] + carrier->change[1]);
}

// Scales an impulse, and leaves what passes the clamped nodes and reaches the body.
SPH_INLINE void pass_clamp(__global const clamp_masses *clamp, __global const carrier_state *carrier,
                           real scale, __global real4 *impulse) {
    const wrench taken =
        clamp_times(clamp, carrier->turn, response_to(carrier, (wrench){impulse[0].xyz, impulse[1].xyz}));
    impulse[0].xyz = scale * (impulse[0].xyz - taken.force);
    impulse[1].xyz = scale * (impulse[1].xyz - taken.torque);
}

// Gives a free body the mean velocity of the sub-steps for its drift, and its walls their acceleration.
__kernel void end_carrier(uint body, uint team, step_sizes sizes, uint has_joints,
                          __global const clamp_masses *clamps, __global const body_constants *bodies,
                          __global body_pose *poses, __global carrier_state *carriers) {
    TAKE_ITEM(item, 1);
    __global carrier_state *carrier = carriers + team;
    __global body_pose *pose = poses + body;
    const twist gained = response_to(carrier, (wrench){carrier->impulse[0].xyz, carrier->impulse[1].xyz});
    pass_clamp(clamps + team, carrier, 1, carrier->impulse);
    pass_clamp(clamps + team, carrier, 1 / sizes.step, carrier->mean_impulse);
    FOR_EACH (part, 2) {
        const real3 mean = carrier->travel[part].xyz / sizes.step, last = carrier->mean[part].xyz,
                    velocity = (carrier->start[part] + carrier->change[part]).xyz,
                    rate = carrier->rate[part].xyz;
        __global real *acceleration = part == 0 ? pose->acceleration : pose->angular_acceleration;
        STORE(part == 0 ? pose->velocity : pose->spin, mean);
        STORE(acceleration,
              VECTOR(acceleration) +
                  bodies[body].relaxation * (2 * (mean - last) / (sizes.step + sizes.last_step) - rate));
        carrier->rest[part].xyz = velocity - mean - (sizes.step - sizes.substep) / 2 * rate;
        carrier->mean[part].xyz = mean;
        // The joints go on from the true rate, and from the wrench that gave it.
        if (has_joints) {
            carrier->burden[part] += carrier->impulse[part] / sizes.step;
            carrier->rate[part].xyz += (part == 0 ? gained.linear : gained.angular) / sizes.step;
        }
    }
}

// After the body's drift.
__kernel void settle_carrier(uint body, uint team, __global body_pose *poses, __global body_memory *memories,
                             __global const carrier_state *carriers) {
    TAKE_ITEM(item, 1);
    STORE(poses[body].velocity, VECTOR(poses[body].velocity) + carriers[team].rest[0].xyz);
    STORE(poses[body].spin, VECTOR(poses[body].spin) + carriers[team].rest[1].xyz);
    FOR_EACH (part, 2)
        STORE(memories[body].rates + 3 * part, carriers[team].rate[part].xyz);
}

// A body that joints link to the carrier takes its share of the mean impulse before its drift, and of the
// rest after it.
__kernel void follow_carrier(uint body, uint team, uint ends_step, real step_size, body_response jointed,
                             __global body_pose *poses, __global body_memory *memories,
                             __global const carrier_state *carriers) {
    TAKE_ITEM(item, 1);
    for (int entry = 0; entry < 36; entry++) {
        const int from = entry / 6, to = entry % 6;
        const real mean = jointed.twists[entry] * along(carriers[team].mean_impulse[from / 3].xyz, from % 3),
                   whole = jointed.twists[entry] * along(carriers[team].impulse[from / 3].xyz, from % 3);
        (to < 3 ? poses[body].velocity : poses[body].spin)[to % 3] += ends_step ? whole - mean : mean;
        if (ends_step)
            memories[body].rates[to] += whole / step_size;
    }
}
