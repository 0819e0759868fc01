// One stage of the integrator for each body. Every partition runs it on the same sums, and so keeps the same
// poses.

// Accelerations, or a stage's change of anything that has a linear and an angular part.
typedef struct {
    real3 linear, angular;
} twist;

typedef struct {
    __global const body_constants *bodies;
    __global const body_pose *poses;
    __global const long *sums;
    const sph_constants *k;
    const body_shared *n;
    __global const real *depths; // that each free body's contacts bore at the last start of a step
    uint stage;
} body_scene;

// They follow the grips.
#define DEPTHS_IN(grips) ((grips) + 3 * FREE_COUNT * SOLID_COUNT)

SPH_INLINE real3 inertia_times(__global const body_constants *body, real4 turn, real3 vector) {
    const real3 own = turned((real4)(-turn.xyz, turn.w), vector);
    return turned(turn, own.x * VECTOR(body->inertia) + own.y * VECTOR(body->inertia + 3) +
                            own.z * VECTOR(body->inertia + 6));
}

// The accelerations that a wrench gives along the freedoms that are not locked.
SPH_INLINE twist response(const body_scene *scene, uint index, wrench load) {
    __global const body_constants *body = scene->bodies + index;
    if (scene->k->time < body->release)
        return (twist){(real3)0, (real3)0};
    const real3 turns = VECTOR(body->freedoms + 3);
    real3 rows[3];
    real sides[3];
    for (int axis = 0; axis < 3; axis++) {
        rows[axis] = along(turns, axis) != 0
                         ? turns * inertia_times(body, TURN(scene->poses + index), unit_vector(axis))
                         : unit_vector(axis);
        sides[axis] = along(turns * load.torque, axis);
    }
    // Gauss-Jordan, without pivoting since the matrix is positive definite.
    for (int pivot = 0; pivot < 3; pivot++)
        for (int row = 0; row < 3; row++)
            if (row != pivot) {
                const real factor = along(rows[row], pivot) / along(rows[pivot], pivot);
                rows[row] -= factor * rows[pivot];
                sides[row] -= factor * sides[pivot];
            }
    return (twist){VECTOR(body->freedoms) * load.force / body->mass,
                   VECTOR(sides) / (real3)(rows[0].x, rows[1].y, rows[2].z)};
}

SPH_INLINE real mobility_along(const body_scene *scene, uint index, wrench unit) {
    const twist moved = response(scene, index, unit);
    return inner(moved.linear, unit.force) + inner(moved.angular, unit.torque);
}

// The opposite of a wrench on the keeper of a contact, about the other body's reference point.
SPH_INLINE wrench reaction(const body_scene *scene, uint keeper, uint other, wrench action) {
    const real3 place = VECTOR(scene->bodies[keeper].reference) + VECTOR(scene->poses[keeper].shift);
    const real3 arm = arm_to(place, scene->bodies + other, scene->poses + other, scene->n);
    return (wrench){-action.force, -action.torque - outer(arm, action.force)};
}

SPH_INLINE __global const long *contact_words(const body_scene *scene, uint index, uint solid) {
    const bool keeps = keeps_contact(index, solid, scene->bodies);
    return scene->sums + contact_start(scene->bodies + (keeps ? index : solid), keeps ? solid : index);
}

SPH_INLINE real mean_depth(__global const long *words) {
    return from_word(words[CONTACT_DEPTH_SQUARED]) / from_word(words[CONTACT_DEPTH]);
}

SPH_INLINE bool is_free_solid(const body_scene *scene, uint solid) {
    return solid < BODY_COUNT && scene->bodies[solid].kind == FREE;
}

// The most that any contact of the two can meet.
SPH_INLINE real pair_mobility(const body_scene *scene, uint index, uint solid) {
    return scene->bodies[index].mobility + (is_free_solid(scene, solid) ? scene->bodies[solid].mobility : 0);
}

// That which this wrench on the keeper meets.
SPH_INLINE real met_mobility(const body_scene *scene, uint keeper, uint other, wrench spring) {
    const real push = sqrt(inner(spring.force, spring.force));
    if (!(push > 0))
        return 0;
    const wrench unit = {spring.force / push, spring.torque / push};
    return mobility_along(scene, keeper, unit) +
           (is_free_solid(scene, other) ? mobility_along(scene, other, reaction(scene, keeper, other, unit))
                                        : 0);
}

SPH_INLINE real damping_ratio_of(const body_scene *scene, uint index, uint solid) {
    const real own = scene->bodies[index].damping_ratio;
    return is_free_solid(scene, solid) ? (own + scene->bodies[solid].damping_ratio) / 2 : own;
}

// The approach is that at the end of a step, in which the spring has slowed it by this much for each unit of
// depth.
SPH_INLINE real slowing_of(const body_scene *scene, uint index, uint solid) {
    const bool keeps = keeps_contact(index, solid, scene->bodies);
    const uint keeper = keeps ? index : solid, other = keeps ? solid : index;
    const wrench spring =
        wrench_in(contact_words(scene, index, solid) + CONTACT_SPRING, 1, scene->bodies[keeper].radius);
    return scene->n->contact_phase / 2 * met_mobility(scene, keeper, other, spring) /
           pair_mobility(scene, keeper, other);
}

// Where corners meet, a facet can find itself deep in the other body at once, and the spring would hand out
// energy that nothing has put in. So it bears only the depth that the approach explains, with some room, and
// creeps towards the rest. Both give energy, so they shrink with the damper that takes it back.
SPH_INLINE real borne_depth(const body_scene *scene, uint index, uint solid) {
    __global const long *words = contact_words(scene, index, solid);
    if (words[CONTACT_DEPTH] <= 0)
        return 0;
    const real depth = mean_depth(words), scale = 1 / from_word(words[CONTACT_DEPTH]);
    const wrench spring = wrench_in(words + CONTACT_SPRING, scale, 1),
                 damper = wrench_in(words + CONTACT_DAMPER, scale, 1);
    const real square = inner(spring.force, spring.force) + inner(spring.torque, spring.torque);
    const real approach =
        square > 0
            ? depth * (inner(spring.force, damper.force) + inner(spring.torque, damper.torque)) / square
            : 0;
    const real last = scene->depths[contact_index(scene->bodies + index, solid)];
    const real phase =
        scene->n->contact_frequency * (scene->stage == 0 ? 2 * scene->k->last_weight : scene->k->step_size);
    const real room = clamp(damping_ratio_of(scene, index, solid) / REAL(0.215), REAL(0.05), REAL(1.0));
    const real slack = room < 1 ? mix(slowing_of(scene, index, solid), REAL(0.16), room) : REAL(0.16);
    const real growth =
        (scene->stage == 0 ? approach : fmax(approach, REAL(0.0))) + slack * last + room * REAL(0.004);
    return clamp(last + phase * growth, REAL(0.0), depth);
}

// A spring and a damper (Cundall and Strack 1979) on the mean over the touching particles, weighted by depth,
// so that a face is as stiff as a corner. The damper is matched to the mass that this contact has to stop.
SPH_INLINE wrench contact_on(const body_scene *scene, uint index, uint solid) {
    const bool keeps = keeps_contact(index, solid, scene->bodies);
    const uint keeper = keeps ? index : solid, other = keeps ? solid : index;
    __global const body_constants *body = scene->bodies + keeper;
    __global const long *words = contact_words(scene, index, solid);
    const wrench nothing = {(real3)0, (real3)0};
    if (words[CONTACT_DEPTH] <= 0)
        return nothing;
    const real mobility = pair_mobility(scene, keeper, other);
    const real scale = 1 / from_word(words[CONTACT_DEPTH]);
    const real depth = mean_depth(words), borne = depth > 0 ? borne_depth(scene, index, solid) / depth : 1;
    const wrench spring = wrench_in(words + CONTACT_SPRING, borne * scale, body->radius),
                 damper = wrench_in(words + CONTACT_DAMPER, scale, body->radius),
                 friction = wrench_in(words + CONTACT_FRICTION, borne * scale, body->radius);
    const real damping = 2 * damping_ratio_of(scene, index, solid) *
                         sqrt(mobility / fmax(met_mobility(scene, keeper, other, spring), mobility / 16));
    const real frequency = scene->n->contact_frequency;
    const real stiffness = frequency * frequency * scene->k->spacing / mobility;
    const wrench action = {stiffness * (spring.force + damping * damper.force + friction.force),
                           stiffness * (spring.torque + damping * damper.torque + friction.torque)};
    return keeps ? action : reaction(scene, keeper, other, action);
}

// A contact's grip is its friction over its normal force, followed with a lag. While it sticks, that adds up
// its slip as a spring would, so nothing creeps; while it slides, the grip stays within Coulomb's limit.
SPH_INLINE void follow_grips(const body_scene *scene, __global const body_constants *body,
                             __global real *grips) {
    for (uint solid = 0; solid < SOLID_COUNT; solid++) {
        __global const long *words = scene->sums + contact_start(body, solid);
        real3 grip = 0;
        if (words[CONTACT_DEPTH_SQUARED] > 0) {
            const real scale = 1 / from_word(words[CONTACT_DEPTH_SQUARED]);
            grip = vload3(contact_index(body, solid), grips);
            grip +=
                scene->n->contact_phase / 2 * (wrench_in(words + CONTACT_FRICTION, scale, 0).force - grip);
        }
        vstore3(grip, contact_index(body, solid), grips);
    }
}

SPH_INLINE wrench wrench_of(__global const real *values) {
    return (wrench){VECTOR(values), VECTOR(values + 3)};
}

// Newton's and Euler's equations, about the centre of mass or a fixed pivot.
SPH_INLINE twist free_rates(const body_scene *scene, uint index, uint link_count,
                            __global const body_link *links, wrench rigging) {
    __global const body_constants *body = scene->bodies + index;
    __global const body_pose *pose = scene->poses + index;
    wrench load = wrench_in(scene->sums + index * BODY_WORDS, scene->n->particle_mass * scene->n->load_unit,
                            body->radius);
    const real3 weight = body->mass * VECTOR(scene->k->gravity), spin = VECTOR(pose->spin);
    load.force += weight + VECTOR(body->applied);
    load.torque += VECTOR(body->applied + 3);
    load.torque += outer(turned(TURN(pose), VECTOR(body->center)), weight) -
                   outer(spin, inertia_times(body, TURN(pose), spin));
    for (uint link = 0; link < link_count; link++)
        for (int end = 0; end < 2; end++)
            if (links[link].bodies[end] == (real)index) {
                const link_pull pull = pull_of(links + link, scene->poses);
                const real3 force = end == 0 ? pull.force : -pull.force;
                load.force += force;
                load.torque += outer(pull.arms[end], force);
            }
    for (uint solid = 0; solid < SOLID_COUNT; solid++)
        if (solid != index) {
            const wrench contact = contact_on(scene, index, solid);
            load.force += contact.force;
            load.torque += contact.torque;
        }
    if (HAS_RIGGING)
        load = (wrench){load.force + rigging.force, load.torque + rigging.torque};
    return response(scene, index, load);
}

#if IS_STAGGERED
// As `advance` in kernels/sph/step/advance.cl. Each stage goes on from the pose of the one before.
#define FINDS_RATES(stage) ((stage) == 0)
#define COASTING(stage, k) ((stage) == 0 ? 0 : (k)->step_size)

SPH_INLINE void combine_rates(__global body_memory *memory, twist rate, uint stage,
                              __global const real *tableau, const sph_constants *k, twist *kick,
                              twist *drift) {
    const twist last = {VECTOR(memory->rates), VECTOR(memory->rates + 3)}, now = stage == 0 ? rate : last;
    STORE(memory->rates, now.linear);
    STORE(memory->rates + 3, now.angular);
    *kick = (twist){k->step_size / 2 * now.linear + k->last_weight * (now.linear - last.linear),
                    k->step_size / 2 * now.angular + k->last_weight * (now.angular - last.angular)};
    *drift = (twist){(real3)0, (real3)0};
}
#else
#define FINDS_RATES(stage) true
#define COASTING(stage, k) (k)->elapsed

// The equations of wm_stage in engine/core/integrator.h: gives the stage's change of velocity, and its change
// of place beyond coasting.
SPH_INLINE void combine_rates(__global body_memory *memory, twist rate, uint stage,
                              __global const real *tableau, const sph_constants *k, twist *kick,
                              twist *drift) {
    STORE(memory->rates + 6 * stage, rate.linear);
    STORE(memory->rates + 6 * stage + 3, rate.angular);
    *kick = (twist){k->weight * rate.linear, k->weight * rate.angular};
    *drift = (twist){k->drift_weight * rate.linear, k->drift_weight * rate.angular};
    for (uint earlier = 0; earlier < stage; earlier++) {
        const real3 linear = VECTOR(memory->rates + 6 * earlier),
                    angular = VECTOR(memory->rates + 6 * earlier + 3);
        const real2 weights = weights_of(earlier, stage, tableau, k);
        kick->linear += weights.x * linear;
        kick->angular += weights.x * angular;
        drift->linear += weights.y * linear;
        drift->angular += weights.y * angular;
    }
}
#endif

// Kahan's sum, since a step's change may be below the last bit of a place.
SPH_INLINE void add_with_carry(real *value, real *carry, real change) {
    const real term = change + *carry, sum = *value + term;
    *carry = term - (sum - *value);
    *value = sum;
}

SPH_INLINE body_pose move_freely(const body_scene *scene, uint index, uint stage, body_pose pose, twist rate,
                                 twist kick, twist drift) {
    __global const body_constants *body = scene->bodies + index;
    const real elapsed = scene->k->time < body->release ? 0 : COASTING(stage, scene->k);
    if (scene->k->time >= body->release && pose.is_released == 0) {
        STORE(pose.velocity, VECTOR(body->start_velocity));
        STORE(pose.spin, VECTOR(body->start_spin));
        pose.is_released = 1;
    }
    const real3 move = elapsed * VECTOR(pose.velocity) + drift.linear;
    const real3 rotation = elapsed * VECTOR(pose.spin) + drift.angular;
    const real4 turn = TURN(&pose);
    const real shortfall = (1 - turn.w * turn.w - inner(turn.xyz, turn.xyz)) / 2;
    const real4 change = turn_product(turn_less_one(rotation), turn) + shortfall * turn;
    for (int axis = 0; axis < 3; axis++) {
        add_with_carry(pose.shift + axis, pose.shift_carry + axis, along(move, axis));
        add_with_carry(pose.turn + axis, pose.turn_carry + axis, along(change.xyz, axis));
    }
    add_with_carry(pose.turn + 3, pose.turn_carry + 3, change.w);
    pose.winding += rotation.z;
    STORE(pose.velocity, VECTOR(pose.velocity) + kick.linear);
    STORE(pose.spin, VECTOR(pose.spin) + kick.angular);
    if (!FINDS_RATES(stage))
        return pose;
    // The walls' pressure follows these, and so adds a mass that acts one stage late. They approach the true
    // accelerations slowly enough for that to be stable, however light the body.
    __global const body_pose *last = scene->poses + index;
    const real3 linear = VECTOR(last->acceleration), angular = VECTOR(last->angular_acceleration);
    STORE(pose.acceleration, linear + body->relaxation * (rate.linear - linear));
    STORE(pose.angular_acceleration, angular + body->relaxation * (rate.angular - angular));
    return pose;
}

// The stroke x that absorbs the excess e of the surface obeys x'' = -(gains[0] e + gains[1] x' + gains[2] x);
// see engine/sph/physics/bodies/waves.c.
SPH_INLINE real stroke_rate(const body_scene *scene, uint index, uint stage, __global body_memory *memory) {
    __global const body_constants *body = scene->bodies + index;
    __global const body_pose *pose = scene->poses + index;
    if (stage == 0)
        memory->excess = from_word(scene->sums[index * BODY_WORDS]) * body->gauge_rise / body->gauge_lines -
                         body->gauge_depth - pose->elevation;
    return -inner(VECTOR(body->gains), (real3)(memory->excess, pose->stroke[1], pose->stroke[0]));
}

SPH_INLINE body_pose add_stroke(__global const body_constants *body, body_pose pose, real3 stroke) {
    const real3 slide = VECTOR(body->stroke_slide), tilt = VECTOR(body->stroke_tilt);
    STORE(pose.stroke, stroke);
    STORE(pose.shift, VECTOR(pose.shift) + stroke.x * slide);
    STORE(pose.velocity, VECTOR(pose.velocity) + stroke.y * slide);
    STORE(pose.acceleration, VECTOR(pose.acceleration) + stroke.z * slide);
    vstore4(TURN(&pose) + turn_product(turn_less_one(stroke.x * tilt), TURN(&pose)), 0, pose.turn);
    STORE(pose.spin, VECTOR(pose.spin) + stroke.y * tilt);
    STORE(pose.angular_acceleration, VECTOR(pose.angular_acceleration) + stroke.z * tilt);
    pose.winding += stroke.x * tilt.z;
    return pose;
}

// The rigging's pull is found once in a step, and acts from the middle of the step before, as in a leapfrog.
// The staggered kick does that to all forces.
SPH_INLINE void catch_up_pull(const body_scene *scene, uint index, __global body_pose *start) {
    __global const body_constants *body = scene->bodies + index;
    const wrench now = wrench_of(body->pull), last = wrench_of(body->last_pull);
    const twist change = response(scene, index, (wrench){now.force - last.force, now.torque - last.torque});
    STORE(start->velocity, VECTOR(start->velocity) + body->pull_lag * change.linear);
    STORE(start->spin, VECTOR(start->spin) + body->pull_lag * change.angular);
}

// Reads one set of poses and sums and writes the other, whose sums it clears. `driven` holds what the host
// has prescribed for each stage of the step.
__kernel void move_bodies(SCENE_ARGUMENTS, uint link_count, __global const body_link *links,
                          __global const body_pose *driven, __global const long *sums,
                          __global body_pose *start_poses, __global body_memory *memories,
                          __global real *grips, __global real *heads, __global body_pose *next_poses,
                          __global long *next_sums, __global const real *tableau, uint stage,
                          __global step_reductions *reductions, uint reduction_slot) {
    const uint index = get_global_id(0);
    if (index >= BODY_COUNT || bodies[index].kind == FIXED)
        return;
    __global const body_constants *body = bodies + index;
    const body_scene scene = {bodies, poses, sums, &kc, &shared, DEPTHS_IN(grips), stage};
    for (int word = 0; word < BODY_WORDS; word++)
        next_sums[index * BODY_WORDS + word] = 0;
    if (stage == 0 || IS_STAGGERED)
        start_poses[index] = poses[index];
    if (HAS_RIGGING && !IS_STAGGERED && stage == 0 && body->kind == FREE)
        catch_up_pull(&scene, index, start_poses + index);
    const body_pose start = start_poses[index];
    twist rate = {(real3)0, (real3)0}, kick, drift;
    if (body->kind == FREE) {
        for (uint word = 0; word < SOLID_COUNT * CONTACT_WORDS; word++)
            next_sums[contact_start(body, 0) + word] = 0;
        if (FINDS_RATES(stage))
            rate = free_rates(&scene, index, link_count, links, wrench_of(body->pull));
        if (stage == 0) {
            follow_grips(&scene, body, grips);
            for (uint solid = 0; solid < SOLID_COUNT; solid++)
                DEPTHS_IN(grips)[contact_index(body, solid)] = borne_depth(&scene, index, solid);
            follow_head(sums + index * BODY_WORDS, heads + 2 * index, &kc);
        }
    } else if (body->gauge_rows > 0) {
        rate.linear.x =
            FINDS_RATES(stage) ? stroke_rate(&scene, index, stage, memories + index) : start.stroke[2];
    }
    combine_rates(memories + index, rate, stage, tableau, &kc, &kick, &drift);
    if (body->kind == FREE) {
        const body_pose moved = move_freely(&scene, index, stage, start, rate, kick, drift);
        const real3 all =
            VECTOR(moved.shift) + VECTOR(moved.velocity) + VECTOR(moved.spin) + VECTOR(moved.turn);
        const bool is_finite = isfinite(all.x + all.y + all.z);
        if (!is_finite)
            atomic_max(&reductions[reduction_slot].feature_fault, index + 1);
        next_poses[index] = is_finite ? moved : start;
    } else {
        const real3 stroke =
            (real3)(start.stroke[0] + COASTING(stage, &kc) * start.stroke[1] + drift.linear.x,
                    start.stroke[1] + kick.linear.x, rate.linear.x);
        next_poses[index] = add_stroke(body, driven[stage * BODY_COUNT + index], stroke);
    }
}
