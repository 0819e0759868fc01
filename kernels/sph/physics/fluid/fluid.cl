// What all kernels know of the fluid and the walls.

// Every fluid particle starts from one lattice cell, and its rest density is its mass over that volume. These
// take halo fields or their lanes. On NVIDIA even a product with 1 costs time, so pairs use BY_MASS_SHARE.
#if HAS(fluid, rest_density)
#define MIXES_DENSITIES 1
#define REST_DENSITY(fields) ((fields)->rest_density)
#define MASS_SHARE(fields) ((fields)->rest_density * k->inverse_rest_density)
#define BY_MASS_SHARE(value, fields) ((value)*MASS_SHARE(fields))
#else
#define MIXES_DENSITIES 0
#define REST_DENSITY(fields) k->rest_density
#define MASS_SHARE(fields) 1
#define BY_MASS_SHARE(value, fields) (value)
#endif

// 1 + 2 axis + end for a particle in the buffer of an inlet, and otherwise 0.
#if HAS(OWN, inlet)
#define INLET_OF(a) ((a)->locals.inlet)
#else
#define INLET_OF(a) 0u
#endif

// PoCL's fmax and fmin spend several instructions on NaN.
SPH_INLINE real larger(real a, real b) {
    return a > b ? a : b;
}

SPH_INLINE real smaller(real a, real b) {
    return a < b ? a : b;
}

// From 0 at `low` to 1 at `high`.
SPH_INLINE real ramp(real value, real low, real high) {
    return smaller(larger((value - low) * (1 / (high - low)), 0), 1);
}

SPH_INLINE lanes lanes_ramp(lanes value, real low, real high) {
    return 1 - positive_part(1 - positive_part((value - low) * (1 / (high - low))));
}

// From a sum of `w`. It is 1 within a lattice.
#define KERNEL_SUM(sum) ((sum)*k->weight_scale * k->inverse_rest_density)

// What a difference across a pair meets in series. It is 0 if either is.
SPH_INLINE lanes harmonic_mean(lanes a, real b) {
    return 2 * a * (b * QUICK_INVERSE(a + b + REAL(1e-30)));
}

// Inlets and outlets keep particles beyond their sides.
SPH_INLINE bool is_in_domain(const coordinate *position, const cell_window *window) {
    bool inside = true;
    FOR_AXES (axis)
        inside = inside && (window->periodic[axis] || (position[axis] >= window->side[axis].ends[0] &&
                                                       position[axis] <= window->side[axis].ends[1]));
    return inside;
}
