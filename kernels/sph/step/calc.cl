// What a calc is written with. For a calc NAME:
//   enum { NAME_sums = N };     how many running sums a pairwise calc keeps; they start at 0
//   PAIR(NAME, fluid) { ... }   adds source b's terms to `sum`, for each source set that it reads
//   FINISH(NAME) { ... }        one particle: publishes to a->record or a->detail, or adds to a->rate
//   APPLY(NAME) { ... }         the same for a pointwise calc
// A pair's terms must be exactly 0 beyond the support.

typedef struct {
    real position[DIMENSIONS]; // on top of the velocity
    OWN_RATE_FIELDS
} own_rates;

typedef struct {
    own_record record;
    own_detail detail;
    own_rates rate;
} particle;

// As wm_sph_report in engine/sph/step/control.h. The maxima are the bits of squares, which order as integers.
typedef struct {
    uint speed, acceleration, drift;
    uint signal, widest;
    uint held;
    uint fault;
    uint fault_place[3];
    uint calc_fault;
} step_report;

typedef struct {
    const sph_numbers *k;
    const cell_window *window;
    CONSTANTS_SPACE real *constants; // of the case's expressions
    __global uint *calc_fault;
} surroundings;

#define PAIR(name, source)                                                                                   \
    SPH_INLINE void name##_with_##source(const pair *p, const own_lanes *a, const source##_record *b,        \
                                         lanes *sum, const sph_numbers *k)
#define FINISH(name)                                                                                         \
    SPH_INLINE void name##_finish(particle *a, const real *sum, const sph_numbers *k,                        \
                                  const surroundings *around)
#define APPLY(name)                                                                                          \
    SPH_INLINE void name##_apply(particle *a, const sph_numbers *k, const surroundings *around)

// The names that the case's expressions use.
#define EXPRESSION_NAMES(a, around) EXPRESSION_NAMES_AT(a, around, (around)->k->time)
#define EXPRESSION_NAMES_AT(a, around, time)                                                                 \
    const real x = place_on_axis(a, 0, (around)->k), y = place_on_axis(a, 1, (around)->k),                   \
               z = DIMENSIONS == 3 ? place_on_axis(a, DIMENSIONS - 1, (around)->k) : 0, t = (time);          \
    CONSTANTS_SPACE real *constants = (around)->constants

SPH_INLINE real place_on_axis(const particle *a, int axis, const sph_numbers *k) {
    return fma((real)a->record.position[axis], k->unit[axis], k->origin[axis]);
}

// The host evaluates the components that are uniform in space, in double precision.
SPH_INLINE void gravity_at(const particle *a, const surroundings *around, real *gravity) {
    EXPRESSION_NAMES(a, around);
    FOR_AXES (axis)
        gravity[axis] = around->k->gravity[axis];
    SET_VARYING_GRAVITY
}

// g . vector, over the axes along which pressure can hold the fluid's weight.
SPH_INLINE real along_gravity(const particle *a, const real *vector, const surroundings *around) {
    real gravity[DIMENSIONS], product = 0;
    gravity_at(a, around, gravity);
    FOR_AXES (axis)
        if (HYDROSTATIC_AXES >> axis & 1)
            product = fma(gravity[axis], vector[axis], product);
    return product;
}

SPH_INLINE real length_squared(const real *vector) {
    real sum = 0;
    FOR_AXES (axis)
        sum = fma(vector[axis], vector[axis], sum);
    return sum;
}

// (v_b - v_a) . (x_a - x_b), which is positive while the two approach.
SPH_INLINE lanes approach(const pair *p, const lanes *velocity_a, const real *velocity_b) {
    lanes product = (velocity_b[0] - velocity_a[0]) * p->separation[0];
#pragma unroll
    for (int axis = 1; axis < DIMENSIONS; axis++)
        product = MAD(velocity_b[axis] - velocity_a[axis], p->separation[axis], product);
    return product;
}

SPH_INLINE void add_along(const pair *p, lanes size, lanes *sum) {
    FOR_AXES (axis)
        sum[axis] = MAD(size, p->separation[axis], sum[axis]);
}

// A rate that is not finite stops the run, by way of the position. The steps of length 0 at the start are
// spared, since the first of them may see properties that no calc has set yet.
SPH_INLINE real checked_rate(particle *a, real rate, const sph_numbers *k) {
    if (isfinite(rate))
        return rate;
    if (k->elapsed > 0)
        a->rate.position[0] = rate;
    return 0;
}
