// Arithmetic on lanes, and the smoothing kernels (Dehnen and Aly 2012, table 1) without their constants,
// as functions of u = r / support. The gradient factor is -(dW/du) / u. It and W are exactly 0 beyond the
// support, so a pair that a list holds in vain changes no bit. engine/sph/lattice/smoothing.c finds the
// constants.

#define MAD(a, b, c) fma((lanes)(a), (lanes)(b), (lanes)(c))

#if REAL_IS_DOUBLE || !IS_GPU
#define QUICK_ROOT(x) sqrt(x)
#define QUICK_INVERSE(x) (1 / (x))
#elif defined(__NV_CL_C_VERSION) && LANES == 1
// NVIDIA's native_ functions keep denormals whatever the options, at several instructions each.
SPH_INLINE float flushed_root(float value) {
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}
SPH_INLINE float flushed_inverse(float value) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
}
#define QUICK_ROOT(x) flushed_root(x)
#define QUICK_INVERSE(x) flushed_inverse(x)
#else
#define QUICK_ROOT(x) native_sqrt(x)
#define QUICK_INVERSE(x) native_recip(x)
#endif

// PoCL's fmax spends several instructions on NaN.
SPH_INLINE lanes positive_part(lanes value) {
#if IS_GPU
    return fmax(value, (lanes)0);
#else
    return value > (lanes)0 ? value : (lanes)0;
#endif
}

#if LANES == 1
#define ANY_LANE(condition) (condition)
#else
#define ANY_LANE(condition) any(condition)
#endif

// As wm_sph_kernel in engine/case/sph.h.
enum { WENDLAND_C2, WENDLAND_C4, CUBIC_SPLINE, QUINTIC_SPLINE };

SPH_INLINE lanes squared(lanes value) {
    return value * value;
}

SPH_INLINE lanes kernel_w(lanes distance, const sph_constants *k) {
    const lanes u = distance * k->inverse_support;
    const lanes t = positive_part(MAD(distance, -k->inverse_support, 1));
    if (SMOOTHING_KERNEL == WENDLAND_C2)
        return squared(t * t) * MAD(u, 4, 1);
    if (SMOOTHING_KERNEL == WENDLAND_C4)
        return squared(t * t * t) * MAD(MAD(u, REAL(35.0) / 3, 6), u, 1);
    if (SMOOTHING_KERNEL == CUBIC_SPLINE) {
        const lanes inner = positive_part(REAL(0.5) - u);
        return t * t * t - 4 * inner * inner * inner;
    }
    const lanes middle = positive_part(REAL(2.0) / 3 - u), inner = positive_part(REAL(1.0) / 3 - u);
    return squared(t * t) * t - 6 * squared(middle * middle) * middle + 15 * squared(inner * inner) * inner;
}

SPH_INLINE lanes kernel_gradient_factor(lanes distance, const sph_constants *k) {
    const lanes u = distance * k->inverse_support;
    const lanes t = positive_part(MAD(distance, -k->inverse_support, 1));
    if (SMOOTHING_KERNEL == WENDLAND_C2)
        return t * t * t;
    if (SMOOTHING_KERNEL == WENDLAND_C4)
        return squared(t * t) * t * MAD(u, 5, 1);
    if (SMOOTHING_KERNEL == CUBIC_SPLINE)
        return u < (lanes)REAL(0.5) ? MAD(u, -3, 2) : t * t * QUICK_INVERSE(u);
    const lanes middle = positive_part(REAL(2.0) / 3 - u);
    return u < (lanes)(REAL(1.0) / 3) ? MAD(MAD(u, 10, -8), u * u, REAL(8.0) / 9)
                                      : (squared(t * t) - 6 * squared(middle * middle)) * QUICK_INVERSE(u);
}

// Destination particles a, one to a lane, and one source particle b. With F = -(dW/dr) / r,
//   (m / rho_b) W = k->weight_scale * weight      (m / rho_b) F = k->gradient_scale * gradient_factor
// so that the kernel's gradient at a, times b's volume, is -k->gradient_scale * gradient_factor * separation.
typedef struct {
    lanes separation[DIMENSIONS]; // x_a - x_b
    lanes distance, distance_squared;
    lanes w, weight, gradient_factor;
    lanes cell_factor;               // `gradient_factor` for the volume of b's lattice cell
    lanes share;                     // of b that counts; the factors of one kernel alone lack it
    CONSTANTS_SPACE real *constants; // of the case's expressions; set only in a pass
    lanes own_factor, other_factor;  // where h varies: the unscaled gradient factors of a's kernel and of b's
} pair;

typedef SPH_JOIN(COORDINATE, LANES_SUFFIX) coordinate_lanes;

SPH_INLINE pair empty_pair(const coordinate_lanes *a, const coordinate *b, const sph_constants *k) {
    pair p;
    FOR_AXES (axis) {
        const lanes units = SPH_JOIN(SPH_JOIN(convert_, SCALAR), LANES_SUFFIX)(
            SPH_JOIN(SPH_JOIN(as_, OFFSET), LANES_SUFFIX)(a[axis] - b[axis]));
        p.separation[axis] = units * k->unit[axis];
        p.distance_squared = axis == 0 ? squared(p.separation[0])
                                       : MAD(p.separation[axis], p.separation[axis], p.distance_squared);
    }
    p.distance = QUICK_ROOT(p.distance_squared);
    p.w = p.weight = p.gradient_factor = p.cell_factor = p.own_factor = p.other_factor = 0;
    p.share = 1;
    return p;
}

// What a pair is made from: the destinations' position, or with vectors a geometry that was found ahead.
#if HAS_VECTORS
typedef struct {
    lanes separation[DIMENSIONS], distance;
} pair_origin;

SPH_INLINE pair_origin find_geometry(const coordinate_lanes *a, const coordinate *b, const sph_constants *k) {
    const pair p = empty_pair(a, b, k);
    pair_origin geometry;
    FOR_AXES (axis)
        geometry.separation[axis] = p.separation[axis];
    geometry.distance = p.distance;
    return geometry;
}

SPH_INLINE pair pair_at(const pair_origin *geometry) {
    pair p = {.distance = geometry->distance, .share = (lanes)1};
    FOR_AXES (axis) {
        p.separation[axis] = geometry->separation[axis];
        p.distance_squared = axis == 0 ? squared(p.separation[0])
                                       : MAD(p.separation[axis], p.separation[axis], p.distance_squared);
    }
    return p;
}
#define BEGIN_PAIR(a, b, k) pair_at(a)
#else
typedef coordinate_lanes pair_origin;
#define BEGIN_PAIR(a, b, k) empty_pair(a, b, k)
#endif

// It lies in the upper half of `surface`, which keeps a wall's halo fields within one 32-byte load.
#define CELL_SHARE(fields) ((real)((fields)->surface >> 16) * REAL(0x1p-14f))
// Below that lies the number of the body, from 1.
#define BODY_NUMBER(surface) ((real)((surface) >> 4 & 0x7FF))

SPH_INLINE void scale_pair(pair *p, lanes share) {
    p->share = share;
    p->w *= share;
    p->weight *= share;
    p->gradient_factor *= share;
    p->cell_factor *= share;
}

// A kernel's sharpness is the lattice's smoothing length over its own.
#define SHARPNESS(fields) (k->smoothing_length * QUICK_INVERSE((fields)->smoothing_length))
#define PER_VOLUME(sharpness) ((sharpness) * (sharpness) * (DIMENSIONS == 3 ? (sharpness) : 1))

// Adds one kernel's part to the pair, and gives its unscaled gradient factor.
SPH_INLINE lanes add_kernel(pair *p, lanes sharpness, real volume, const sph_constants *k) {
    const lanes w = kernel_w(p->distance * sharpness, k),
                factor = kernel_gradient_factor(p->distance * sharpness, k);
    const lanes scale = volume * PER_VOLUME(sharpness);
    p->w += w;
    p->weight = MAD(scale, w, p->weight);
    p->gradient_factor = MAD(scale * squared(sharpness), factor, p->gradient_factor);
    return factor;
}
