// dv / dt = -(1 / rho_a) sum V_b (p_a + p_b + viscous pressure) grad W, the symmetric form of Colagrossi and
// Landrini 2003. Between fluids each pressure is weighted by the other's density (Hu and Adams 2007), which
// keeps the acceleration continuous.
enum { momentum_sums = DIMENSIONS };

PAIR(momentum, fluid) {
#if MIXES_DENSITIES
    const lanes per_density = 2 * QUICK_INVERSE(a->rest_density + b->rest_density);
    lanes push = MAD(a->pressure * b->rest_density + b->pressure * a->rest_density, per_density,
                     k->twice_background_pressure);
#else
    lanes push = (a->pressure + k->twice_background_pressure) + b->pressure;
#endif
    if (HAS_ARTIFICIAL_VISCOSITY) {
        lanes viscous = viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
#if MIXES_DENSITIES
        // The impedance rho c of the mean density.
        viscous *= QUICK_ROOT(a->rest_density * MASS_SHARE(b) * per_density);
#endif
        push += viscous;
    }
    add_along(p, push * p->gradient_factor, sum);
}

PAIR(momentum, wall) {
    lanes push = (a->pressure + k->twice_background_pressure) + b->pressure;
    if (HAS_ARTIFICIAL_VISCOSITY && HAS_NO_SLIP)
        push += BY_MASS_SHARE(GRIP_OF(b), a) * viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
    add_along(p, push * p->gradient_factor, sum);
}

FINISH(momentum) {
    const real scale = k->gradient_scale / a->halo.density;
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
