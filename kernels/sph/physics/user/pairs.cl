// Runs a case's own calc, which is written for one pair, on each lane. The arithmetic is scalar, so its bits
// do not depend on the number of lanes. engine/sph/physics/user/code.c writes NAME_one_SOURCE.

#define OWN_PLACE(axis) fma((real)own->position[axis], k->unit[axis], k->origin[axis])
#define VOLUME_OF(fields) (CELL_VOLUME * REST_DENSITY(fields) / (fields)->density)

// `weight` and `gradient_factor` are W and F times b's volume.
typedef struct {
    real separation[DIMENSIONS];
    real distance, weight, gradient_factor, share;
} lone_pair;

SPH_INLINE lone_pair pair_in_lane(pair p, int lane, const sph_constants *k) {
    lone_pair q;
    FOR_AXES (axis)
        q.separation[axis] = LANE(real, p.separation[axis]);
    q.distance = LANE(real, p.distance);
    q.share = LANE(real, p.share);
    q.weight = k->weight_scale * LANE(real, p.weight);
    q.gradient_factor = k->gradient_scale * LANE(real, p.gradient_factor);
    return q;
}

#define PICK_SCALAR(type, name) own.name = LANE(type, a.name);
#define PICK_VECTOR(type, name, count)                                                                       \
    FOR_EACH (part, count)                                                                                   \
    PICK_SCALAR(type, name[part])

SPH_INLINE own_halo fields_in_lane(own_lanes a, int lane) {
    own_halo own;
    OWN_HALO_FIELDS(PICK_SCALAR, PICK_VECTOR)
    return own;
}

// A pair beyond the support changes nothing, whatever its terms are. That of a particle with itself counts
// only where its term is finite, as W is and 1 / r is not.
SPH_INLINE lanes kept_sum(const pair *p, lanes before, lanes after) {
    return p->w > (lanes)0 && (p->distance > (lanes)0 || isfinite(after)) ? after : before;
}

#define FOR_SUMS(name) _Pragma("unroll") for (int slot = 0; slot < name##_sums; slot++)

#define USER_PAIR(name, source, condition)                                                                   \
    PAIR(name, source) {                                                                                     \
        if (!(condition))                                                                                    \
            return;                                                                                          \
        lanes after[name##_sums];                                                                            \
        FOR_SUMS(name) after[slot] = sum[slot];                                                              \
        _Pragma("unroll") for (int lane = 0; lane < LANES; lane++) {                                         \
            const own_halo own = fields_in_lane(*a, lane);                                                   \
            const lone_pair q = pair_in_lane(*p, lane, k);                                                   \
            real own_sums[name##_sums];                                                                      \
            FOR_SUMS(name) own_sums[slot] = LANE(real, after[slot]);                                         \
            name##_one_##source(&own, b, &q, own_sums, k, p->constants);                                     \
            FOR_SUMS(name) LANE(real, after[slot]) = own_sums[slot];                                         \
        }                                                                                                    \
        FOR_SUMS(name) sum[slot] = kept_sum(p, sum[slot], after[slot]);                                      \
    }
