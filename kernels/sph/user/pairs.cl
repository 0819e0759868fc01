// Runs a case's own calc, which is written for one pair, on each lane. The arithmetic is scalar, so its bits
// do not depend on the number of lanes. engine/sph/physics/user/code.c writes NAME_one_SOURCE.

#define OWN_PLACE(axis) fma((real)own->position[axis], k->unit[axis], k->origin[axis])
#define VOLUME_OF(record) (CELL_VOLUME * REST_DENSITY(record) / (record)->density)

#if HAS_INLETS
#define IS_IN_INLET(a) ((a)->detail.inlet != 0)
#else
#define IS_IN_INLET(a) false
#endif

#if LANES == 1
#define IN_LANE(type, value) (value)
#else
#define IN_LANE(type, value) ((type *)&(value))[lane]
#endif

// `weight` and `slope` are W and F times b's volume.
typedef struct {
    real separation[DIMENSIONS];
    real distance, weight, slope;
} lone_pair;

SPH_INLINE lone_pair pair_in_lane(pair p, int lane, const sph_numbers *k) {
    lone_pair q;
    FOR_AXES (axis)
        q.separation[axis] = IN_LANE(real, p.separation[axis]);
    q.distance = IN_LANE(real, p.distance);
    q.weight = k->weight_scale * IN_LANE(real, p.weight);
    q.slope = k->slope_scale * IN_LANE(real, p.slope);
    return q;
}

#define PICK_SCALAR(type, name) own.name = IN_LANE(type, a.name);
#define PICK_VECTOR(type, name)                                                                              \
    FOR_AXES (axis)                                                                                          \
    PICK_SCALAR(type, name[axis])

SPH_INLINE own_record record_in_lane(own_lanes a, int lane) {
    own_record own;
    OWN_RECORD_FIELDS(PICK_SCALAR, PICK_VECTOR)
    return own;
}

// A pair beyond the support changes nothing, whatever its terms are. That of a particle with itself counts
// only where its term is finite, as W is and 1 / r is not.
SPH_INLINE lanes kept_sum(const pair *p, lanes before, lanes after) {
    return p->shape > (lanes)0 && (p->distance > (lanes)0 || isfinite(after)) ? after : before;
}

#define FOR_SUMS(name) _Pragma("unroll") for (int slot = 0; slot < name##_sums; slot++)

#define USER_PAIR(name, source, condition)                                                                   \
    PAIR(name, source) {                                                                                     \
        if (!(condition))                                                                                    \
            return;                                                                                          \
        lanes after[name##_sums];                                                                            \
        FOR_SUMS(name) after[slot] = sum[slot];                                                              \
        _Pragma("unroll") for (int lane = 0; lane < LANES; lane++) {                                         \
            const own_record own = record_in_lane(*a, lane);                                                 \
            const lone_pair q = pair_in_lane(*p, lane, k);                                                   \
            real own_sums[name##_sums];                                                                      \
            FOR_SUMS(name) own_sums[slot] = IN_LANE(real, after[slot]);                                      \
            name##_one_##source(&own, b, &q, own_sums, k, p->constants);                                     \
            FOR_SUMS(name) IN_LANE(real, after[slot]) = own_sums[slot];                                      \
        }                                                                                                    \
        FOR_SUMS(name) sum[slot] = kept_sum(p, sum[slot], after[slot]);                                      \
    }
