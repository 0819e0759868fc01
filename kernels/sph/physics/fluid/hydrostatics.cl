// Gravity, for the calcs.

// The host evaluates the components that are uniform in space, in double precision.
SPH_INLINE void gravity_at(const coordinate *position, const surroundings *around, real *gravity) {
    EXPRESSION_NAMES(position, around);
    FOR_AXES (axis)
        gravity[axis] = around->k->gravity[axis];
    SET_VARYING_GRAVITY
}

// g . vector, over the axes along which pressure can hold the fluid's weight.
SPH_INLINE real along_gravity(const coordinate *position, const real *vector, const surroundings *around) {
    real gravity[DIMENSIONS], product = 0;
    gravity_at(position, around, gravity);
    FOR_AXES (axis)
        if (HYDROSTATIC_AXES >> axis & 1)
            product = fma(gravity[axis], vector[axis], product);
    return product;
}
