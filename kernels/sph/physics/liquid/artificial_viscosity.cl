// dv / dt = -(1 / rho_a) sum V_b q grad W, with the viscous pressure q of Monaghan 1992.
enum { artificial_viscosity_sums = DIMENSIONS };

PAIR(artificial_viscosity, fluid) {
    lanes push = viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
#if MIXES_DENSITIES
    // The impedance rho c of the mean density.
    push *= QUICK_ROOT(harmonic_mean(a->rest_density, b->rest_density) * k->inverse_rest_density);
#endif
    add_along(p, push * PAIR_FACTOR(p), sum);
}

PAIR(artificial_viscosity, wall) {
#if HAS_NO_SLIP
    const lanes push =
        BY_MASS_SHARE(GRIP_OF(b), a) * viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
    add_along(p, push * PAIR_FACTOR(p), sum);
#endif
}

FINISH(artificial_viscosity) {
    const real scale = k->gradient_scale / MASS_PER_VOLUME(&a->halo);
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
