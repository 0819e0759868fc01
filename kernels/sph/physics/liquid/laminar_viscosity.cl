// dv / dt = (2 / rho_a) sum mu_ab V_b F (v_b - v_a + G^T x_ba), where mu_ab is the harmonic mean, which keeps
// the stress continuous between fluids (Hu and Adams 2006). The first part is that of Morris, Fox and Zhu
// 1997. With the pair's mean gradient G it is the divergence of the stress mu (G + G^T), which no rotation
// has.
enum { laminar_viscosity_sums = DIMENSIONS };

PAIR(laminar_viscosity, fluid) {
#if !FOLDS_VISCOSITY
    lanes factor = PAIR_FACTOR(p);
#if HAS(fluid, fitted_gradient)
    // F is scaled for the lattice, and would be a little weak for particles in any other order.
    lanes excess = 0;
    FOR_AXES (axis)
        excess += a->kernel_correction[ENTRY(axis, axis)] + b->kernel_correction[ENTRY(axis, axis)];
    factor *= MAD(excess, REAL(0.5) / DIMENSIONS, 1);
#endif
    if (VARIES_VISCOSITY)
        factor *= harmonic_mean(VISCOSITY(a), VISCOSITY(b));
    FOR_AXES (axis)
        sum[axis] = MAD(factor, STRAINING(p, a, b, a, b, axis), sum[axis]);
#endif
}

PAIR(laminar_viscosity, wall) {
#if HAS_NO_SLIP
    const lanes factor = PAIR_FACTOR(p) * GRIP_OF(b) * (VARIES_VISCOSITY ? VISCOSITY(a) : (lanes)1);
    FOR_AXES (axis)
        sum[axis] = MAD(factor, STRAINING(p, a, b, a, a, axis), sum[axis]);
#endif
}

FINISH(laminar_viscosity) {
    const real scale =
        2 * (VARIES_VISCOSITY ? 1 : k->dynamic_viscosity) * k->gradient_scale / MASS_PER_VOLUME(&a->halo);
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
