// Moves particles from crowded to sparse places (Lind et al. 2012, Sun et al. 2019):
//   u = -10 h U sum (1 + 0.2 (W / W(spacing))^4) V_b grad W, at most U / 2, with U the highest speed.
// Beside a free surface the sum points out of the fluid, so it fades where div x shows missing neighbours.
//
// Sun's terms for the mass that shifting carries reduce to d rho / dt = 2 rho u . sum V_b grad W. Where no
// free surface sets the level of the pressure, what error is left would pile up, so there the density also
// relaxes slowly towards the kernel's sum.
enum { SHIFT_PUSH = 0, SHIFT_GRADIENT = DIMENSIONS, SHIFT_FULLNESS = 2 * DIMENSIONS, SHIFT_W, shifting_sums };

SPH_INLINE void add_crowding(const pair *p, lanes *sum, const sph_constants *k) {
    const lanes closeness = squared(squared(p->w * k->inverse_spacing_w));
    add_along(p, p->gradient_factor * MAD(closeness, REAL(0.2), 1), sum + SHIFT_PUSH);
    add_along(p, p->gradient_factor, sum + SHIFT_GRADIENT);
    sum[SHIFT_FULLNESS] = MAD(p->gradient_factor, p->distance_squared, sum[SHIFT_FULLNESS]);
    sum[SHIFT_W] += p->w;
}

PAIR(shifting, fluid) {
    add_crowding(p, sum, k);
}

PAIR(shifting, wall) {
    add_crowding(p, sum, k);
}

FINISH(shifting) {
    const real fullness = k->gradient_scale * sum[SHIFT_FULLNESS] / DIMENSIONS;
    const real interior = clamp((fullness - k->shifting_fullness) * 20, REAL(0.0), REAL(1.0));
    real push[DIMENSIONS], spreading = 0;
    FOR_AXES (axis)
        push[axis] = k->shifting_length * k->gradient_scale * sum[SHIFT_PUSH + axis];
    const real scale = k->extra_speed * interior / fmax(2 * sqrt(length_squared(push)), REAL(1.0));
    FOR_AXES (axis) {
        a->rate.position[axis] += scale * push[axis];
        spreading += scale * push[axis] * k->gradient_scale * sum[SHIFT_GRADIENT + axis];
    }
#if INTEGRATES_DENSITY
    const real shortfall = k->weight_scale * sum[SHIFT_W] * MASS_SHARE(&a->halo) - a->halo.density;
    a->rate.density +=
        k->extra_speed * k->relaxation_per_length * shortfall - 2 * a->halo.density * spreading;
#endif
}
