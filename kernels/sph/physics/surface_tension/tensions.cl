// What the calcs of surface tension share. docs/surface-tension.md has the equations.

// A set has room for few properties, so what surface_normal.cl finds lies in three arrays.
enum {
    MEASURE_WEIGHT, // of the particle in means over the surface
    MEASURE_STRESS, // along the surface
    MEASURE_COHESION,
    MEASURE_CONTACT,     // its weight in means over a contact line
    MEASURE_LACK,        // of the cosine of the contact angle
    MEASURE_OUTER_WEIGHT // only with several liquids
};
enum {
    ELEMENT_AREA = 0,             // in each volume, times the tension
    ELEMENT_MISSING = DIMENSIONS, // the part of the kernel beyond the surface, times the tension
    ELEMENT_DETACHMENT,           // 0 near a wall
    ELEMENT_FREE_AREA,            // only with several liquids, as the next
    ELEMENT_HOLD = ELEMENT_FREE_AREA + DIMENSIONS
};
enum { LINE_PULL = 0, LINE_FRICTION = DIMENSIONS, LINE_SLIP = 2 * DIMENSIONS };

// 1 for a pair of one material, and otherwise 0.
#if HAS(fluid, phase)
#define ALIKE(a, b) ((a)->phase == (b)->phase ? (lanes)1 : (lanes)0)
#else
#define ALIKE(a, b) REAL(1.0)
#endif

SPH_INLINE real dot_product(const real *a, const real *b) {
    real product = 0;
    FOR_AXES (axis)
        product = fma(a[axis], b[axis], product);
    return product;
}

// Gives the length that the vector had.
SPH_INLINE real make_unit(real *vector) {
    const real size = sqrt(length_squared(vector)), scale = size > REAL(1e-15) ? 1 / size : 0;
    FOR_AXES (axis)
        vector[axis] *= scale;
    return size;
}

// The pair's separation along the normals of a and of b.
SPH_INLINE void rise_along_normals(const pair *p, const lanes *normal_a, const real *normal_b, lanes *own,
                                   lanes *other) {
    *own = *other = 0;
    FOR_AXES (axis) {
        *own = MAD(normal_a[axis], p->separation[axis], *own);
        *other = MAD(normal_b[axis], p->separation[axis], *other);
    }
}
