// One stage of the integrator for one particle, and the reductions that steer the next steps.

#define ADD_SCALAR(name) sum->name = fma(weight, rate->name, sum->name);
#define ADD_VECTOR(name)                                                                                     \
    FOR_AXES (axis)                                                                                          \
    ADD_SCALAR(name[axis])

SPH_INLINE void add_rates(own_rates *sum, const own_rates *rate, real weight, real drift_weight) {
    ADD_VECTOR(position)
    FOR_AXES (axis)
        sum->position[axis] = fma(drift_weight, rate->velocity[axis], sum->position[axis]);
    INTEGRATED(ADD_SCALAR, ADD_VECTOR)
}

#define STEP_SCALAR(name) a->halo.name = start->name + change.name;
#define STEP_VECTOR(name)                                                                                    \
    FOR_AXES (axis)                                                                                          \
    STEP_SCALAR(name[axis])

// The equations are those of wm_stage in engine/core/integrator.h; the host has multiplied in the step.
// `kept` holds this particle's rates at each earlier stage.
SPH_INLINE void advance(particle *a, const own_halo *start, __global own_rates *kept, uint stage,
                        __global const real *tableau, const sph_constants *k) {
    own_rates change = {0};
#pragma unroll
    for (uint earlier = 0; earlier < KEPT_STAGES; earlier++) {
        if (earlier < stage) {
            const own_rates rate = kept[earlier];
            const real2 weights = weights_of(earlier, stage, tableau, k);
            add_rates(&change, &rate, weights.x, weights.y);
        } else if (earlier == stage) {
            kept[earlier] = a->rate;
        }
    }
    add_rates(&change, &a->rate, k->weight, k->drift_weight);
    FOR_AXES (axis) {
        const real move = fma(k->elapsed, start->velocity[axis], change.position[axis]);
        a->halo.position[axis] =
            moved_by(start->position[axis], clamp(move, -k->longest_move, k->longest_move), axis, k);
    }
    INTEGRATED(STEP_SCALAR, STEP_VECTOR)
}

// The lists hold only within half the skin of the last rebuild. Rebuilds come early enough for all but a
// sudden jet; such a particle waits at that distance for the rebuild, on any number of ranks alike.
SPH_INLINE real hold_within_skin(particle *a, real leeway, __global step_reductions *reduced,
                                 const sph_constants *k) {
    real drift[DIMENSIONS];
    FOR_AXES (axis)
        drift[axis] = metres_between(a->halo.position[axis], a->locals.anchor[axis], axis, k);
    const real square = length_squared(drift);
    if (square > leeway * leeway) {
        const real share = leeway / sqrt(square);
        FOR_AXES (axis)
            a->halo.position[axis] = moved_by(a->locals.anchor[axis], share * drift[axis], axis, k);
        atomic_inc(&reduced->held);
    }
    return square;
}

// A feature may define SET_is_checked and check_SET, which gives more faults.
SPH_INLINE uint fault_of(const particle *a, const sph_constants *k) {
    const real speed = length_squared(a->halo.velocity);
    if (!isfinite(speed + length_squared(a->rate.position)))
        return FAULT_NOT_FINITE;
#if TRAIT(OWN, is_checked)
    return SPH_JOIN(check_, OWN)(&a->halo, speed, k);
#else
    return 0;
#endif
}

// A particle that has blown up stays as it was, so that the output stays finite until the host notices.
SPH_INLINE void supervise(particle *a, const own_halo *start, bool ends_step,
                          __global step_reductions *reduced, const sph_constants *k) {
    const uint fault = fault_of(a, k);
    if (fault) {
        a->halo = *start;
        if (atomic_cmpxchg(&reduced->fault, 0, fault) == 0)
            FOR_AXES (axis)
                reduced->fault_place[axis] = leading_word(start->position[axis]);
        return;
    }
#if TRAIT(OWN, variable_h)
    // The skin is in proportion to the kernel, so lengths count as if that were the lattice's.
    const real size = a->locals.anchor_smoothing / k->smoothing_length, scale = 1 / (size * size);
#else
    const real size = 1, scale = 1;
#endif
    const real drift = hold_within_skin(a, size * k->leeway, reduced, k);
    if (!ends_step)
        return;
    raise_to(&reduced->speed, scale * length_squared(a->halo.velocity));
    raise_to(&reduced->acceleration, scale * length_squared(a->rate.velocity));
    raise_to(&reduced->drift, scale * drift);
#if TRAIT(OWN, variable_h)
    const real length = a->halo.smoothing_length,
               signal = a->locals.signal_speed * k->smoothing_length / length;
    raise_to(&reduced->signal, signal * signal);
    raise_to(&reduced->widest, length * length);
    if (length > LISTED_GROWTH * a->locals.anchor_smoothing)
        raise_to(&reduced->drift, 2 * k->leeway * k->leeway);
#endif
}
