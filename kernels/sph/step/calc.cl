// What a calc is written with. For a calc NAME:
//   enum { NAME_sums = N };     how many running sums a pairwise calc keeps; they start at 0
//   PAIR(NAME, SET) { ... }       adds source b's terms to `sum`, for each source set that it reads
//   FINISH(NAME) { ... }        one particle: publishes to a->halo or a->locals, or adds to a->rate
//   APPLY(NAME) { ... }         the same for a pointwise calc
// A pair's terms must be exactly 0 beyond the support. Shared functions take single fields, not particles, so
// that a calc's file shows all that it touches.

typedef struct {
    OWN_LANE_FIELDS
} own_lanes;

typedef struct {
    real position[DIMENSIONS]; // on top of the velocity
    OWN_RATE_FIELDS
} own_rates;

typedef struct {
    own_halo halo;
    own_local locals;
    own_rates rate;
} particle;

typedef struct {
    const sph_constants *k;
    const cell_window *window;
    CONSTANTS_SPACE real *constants; // of the case's expressions
    __global step_reductions *reduced;
} surroundings;

#if LANES == 1
#define LANE(type, value) (value)
#else
#define LANE(type, value) ((type *)&(value))[lane]
#endif

#define PAIR(name, source)                                                                                   \
    SPH_INLINE void name##_with_##source(const pair *p, const own_lanes *a, const source##_halo *b,          \
                                         lanes *sum, const sph_constants *k)
#define FINISH(name)                                                                                         \
    SPH_INLINE void name##_finish(particle *a, const real *sum, const sph_constants *k,                      \
                                  const surroundings *around)
#define APPLY(name)                                                                                          \
    SPH_INLINE void name##_apply(particle *a, const sph_constants *k, const surroundings *around)

// The names that the case's expressions use.
#define EXPRESSION_NAMES(position, around) EXPRESSION_NAMES_AT(position, around, (around)->k->time)
#define EXPRESSION_NAMES_AT(position, around, time)                                                          \
    const real x = place_on_axis(position, 0, (around)->k), y = place_on_axis(position, 1, (around)->k),     \
               z = DIMENSIONS == 3 ? place_on_axis(position, DIMENSIONS - 1, (around)->k) : 0, t = (time);   \
    CONSTANTS_SPACE real *constants = (around)->constants

SPH_INLINE real place_on_axis(const coordinate *position, int axis, const sph_constants *k) {
    return fma((real)position[axis], k->unit[axis], k->origin[axis]);
}

// (v_b - v_a) . (x_a - x_b), which is positive while the two approach.
SPH_INLINE lanes approach(const pair *p, const lanes *velocity_a, const real *velocity_b) {
    lanes product = (velocity_a[0] - velocity_b[0]) * p->separation[0];
#pragma unroll
    for (int axis = 1; axis < DIMENSIONS; axis++)
        product = MAD(velocity_a[axis] - velocity_b[axis], p->separation[axis], product);
    return -product;
}

SPH_INLINE void add_along(const pair *p, lanes size, lanes *sum) {
    FOR_AXES (axis)
        sum[axis] = MAD(size, p->separation[axis], sum[axis]);
}

// A rate that is not finite stops the run, by way of the position's. The steps of length 0 at the start are
// spared, since the first of them may see properties that no calc has set yet.
SPH_INLINE real checked_rate(real rate, real *position_rate, const sph_constants *k) {
    if (isfinite(rate))
        return rate;
    if (k->elapsed > 0)
        position_rate[0] = rate;
    return 0;
}
