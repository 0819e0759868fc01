// What the calcs of surface tension share. docs/surface-tension.md has the equations.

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
