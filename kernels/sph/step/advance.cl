// One stage of the integrator for one particle, and the reductions that steer the next steps.

enum { FAULT_NOT_FINITE = 1, FAULT_SPEED, FAULT_DENSITY };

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

#define STEP_SCALAR(name) a->record.name = start->name + change.name;
#define STEP_VECTOR(name)                                                                                    \
    FOR_AXES (axis)                                                                                          \
    STEP_SCALAR(name[axis])

// The equations are those of wm_stage in engine/core/integrator.h; the host has multiplied in the step.
// `kept` holds this particle's rates at each earlier stage.
SPH_INLINE void advance(particle *a, const own_record *start, __global own_rates *kept, uint stage,
                        __global const real *tableau, const sph_numbers *k) {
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
        a->record.position[axis] =
            moved_by(start->position[axis], clamp(move, -k->longest_move, k->longest_move), axis, k);
    }
    INTEGRATED(STEP_SCALAR, STEP_VECTOR)
}

SPH_INLINE void raise_to(volatile __global uint *maximum, real square) {
    // Nearly every particle fails the plain comparison and skips the atomic.
    const uint bits = as_uint((float)square);
    if (bits > *maximum)
        atomic_max(maximum, bits);
}

// The lists hold only within half the skin of the anchor. Rebuilds come early enough for all but a sudden
// jet; such a particle waits at that distance for the rebuild, on any number of ranks alike.
SPH_INLINE real hold_within_skin(particle *a, real leeway, __global step_report *report,
                                 const sph_numbers *k) {
    real drift[DIMENSIONS];
    FOR_AXES (axis)
        drift[axis] = metres_between(a->record.position[axis], a->detail.anchor[axis], axis, k);
    const real square = length_squared(drift);
    if (square > leeway * leeway) {
        const real share = leeway / sqrt(square);
        FOR_AXES (axis)
            a->record.position[axis] = moved_by(a->detail.anchor[axis], share * drift[axis], axis, k);
        atomic_inc(&report->held);
    }
    return square;
}

SPH_INLINE uint fault_of(const particle *a, const sph_numbers *k) {
    const real speed = length_squared(a->record.velocity);
    if (!isfinite(speed + a->record.density + length_squared(a->rate.position)))
        return FAULT_NOT_FINITE;
#if IS_GAS
    return isfinite(a->record.thermal_energy + a->record.smoothing_length) ? 0 : FAULT_NOT_FINITE;
#else
    if (speed > k->fastest_sound * k->fastest_sound)
        return FAULT_SPEED;
    const real density = a->record.density / MASS_SHARE(&a->record);
    return density < k->density_limits[0] || density > k->density_limits[1] ? FAULT_DENSITY : 0;
#endif
}

// A particle that has blown up stays as it was, so that the output stays finite until the host notices.
SPH_INLINE void supervise(particle *a, const own_record *start, bool ends_step, __global step_report *report,
                          const sph_numbers *k) {
    const uint fault = fault_of(a, k);
    if (fault) {
        a->record = *start;
        if (atomic_cmpxchg(&report->fault, 0, fault) == 0)
            FOR_AXES (axis)
                report->fault_place[axis] = leading_word(start->position[axis]);
        return;
    }
#if IS_GAS
    // A gas particle's skin is in proportion to its kernel, so it reports lengths as if that were the
    // lattice's.
    const real size = a->detail.anchor_smoothing / k->smoothing_length, scale = 1 / (size * size);
#else
    const real size = 1, scale = 1;
#endif
    const real drift = hold_within_skin(a, size * k->leeway, report, k);
    if (!ends_step)
        return;
    raise_to(&report->speed, scale * length_squared(a->record.velocity));
    raise_to(&report->acceleration, scale * length_squared(a->rate.velocity));
    raise_to(&report->drift, scale * drift);
#if IS_GAS
    const real length = a->record.smoothing_length,
               signal = a->detail.signal_speed * k->smoothing_length / length;
    raise_to(&report->signal, signal * signal);
    raise_to(&report->widest, length * length);
    if (length > LISTED_GROWTH * a->detail.anchor_smoothing)
        raise_to(&report->drift, 2 * k->leeway * k->leeway);
#endif
}
