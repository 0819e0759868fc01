// Symmetric matrices, stored as their lower triangle.

enum { SYMMETRIC = DIMENSIONS * (DIMENSIONS + 1) / 2 };

#define ENTRY(row, column)                                                                                   \
    ((row) > (column) ? (row) * ((row) + 1) / 2 + (column) : (column) * ((column) + 1) / 2 + (row))
#define FOR_LOWER(row, column)                                                                               \
    FOR_AXES (row)                                                                                           \
        FOR_AXES (column)                                                                                    \
            if (column <= row)

// sum += matrix vector, for a matrix of lanes or of reals.
#define ADD_PRODUCT(matrix, vector, sum)                                                                     \
    FOR_AXES (row)                                                                                           \
        FOR_AXES (column)                                                                                    \
    (sum)[row] = MAD((matrix)[ENTRY(row, column)], (vector)[column], (sum)[row])

SPH_INLINE void add_moment(const pair *p, lanes factor, lanes *moment) {
    FOR_LOWER (row, column)
        moment[ENTRY(row, column)] =
            MAD(factor * p->separation[row], p->separation[column], moment[ENTRY(row, column)]);
}

SPH_INLINE real row_times(const real *matrix, int row, const real *vector) {
    real product = 0;
    FOR_AXES (column)
        product = fma(matrix[ENTRY(row, column)], vector[column], product);
    return product;
}

SPH_INLINE real trace_of(const real *matrix) {
    real trace = 0;
    FOR_AXES (axis)
        trace += matrix[ENTRY(axis, axis)];
    return trace;
}

// The Frobenius norm of the matrix less `level` times the identity.
SPH_INLINE real departure_from(real level, const real *matrix) {
    real square = 0;
    FOR_LOWER (row, column) {
        const real entry = matrix[ENTRY(row, column)] - (row == column ? level : 0);
        square = fma((row == column ? 1 : 2) * entry, entry, square);
    }
    return QUICK_ROOT(square);
}

// Exact where the other eigenvalues are equal, as beside a flat surface, and otherwise too low.
SPH_INLINE real least_eigenvalue(const real *matrix) {
    const real mean = trace_of(matrix) * (REAL(1.0) / DIMENSIONS);
    return fma(DIMENSIONS == 2 ? -REAL(0.70710678) : -REAL(0.81649658), departure_from(mean, matrix), mean);
}

// Of the matrix plus `ridge` times the identity, which must be positive definite.
SPH_INLINE void invert(const real *matrix, real ridge, real *inverse) {
    const real xx = matrix[0] + ridge, xy = matrix[1], yy = matrix[2] + ridge;
#if DIMENSIONS == 2
    const real adjugate[] = {yy, -xy, xx}, determinant = xx * yy - xy * xy;
#else
    const real xz = matrix[3], yz = matrix[4], zz = matrix[5] + ridge;
    const real adjugate[] = {yy * zz - yz * yz, xz * yz - xy * zz, xx * zz - xz * xz,
                             xy * yz - xz * yy, xy * xz - xx * yz, xx * yy - xy * xy};
    const real determinant = xx * adjugate[0] + xy * adjugate[1] + xz * adjugate[3];
#endif
    const real scale = QUICK_INVERSE(determinant);
    FOR_EACH (entry, SYMMETRIC)
        inverse[entry] = scale * adjugate[entry];
}
