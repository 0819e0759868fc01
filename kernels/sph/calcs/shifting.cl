// Moves particles from crowded to sparse places (Lind et al. 2012, Sun et al. 2019):
//   u = -10 h U sum (1 + 0.2 (W / W(spacing))^4) V_b grad W, at most U / 2, with U the highest speed.
// Beside a free surface the sum points out of the fluid, so it fades where div x shows missing neighbours.
// Sun's terms for the mass that shifting carries reduce to d rho / dt = 2 rho u . sum V_b grad W; without
// them the pressure in a closed flow creeps upwards.
enum { SHIFT_PUSH = 0, SHIFT_GRADIENT = DIMENSIONS, SHIFT_FULLNESS = 2 * DIMENSIONS, shifting_sums };

SPH_INLINE void add_crowding(const pair *p, lanes *sum, const sph_numbers *k) {
    const lanes closeness = squared(squared(p->shape * k->inverse_spacing_shape));
    add_along(p, p->slope * MAD(closeness, REAL(0.2), 1), sum + SHIFT_PUSH);
    add_along(p, p->slope, sum + SHIFT_GRADIENT);
    sum[SHIFT_FULLNESS] = MAD(p->slope, p->distance_squared, sum[SHIFT_FULLNESS]);
}

PAIR(shifting, fluid) {
    add_crowding(p, sum, k);
}

PAIR(shifting, wall) {
    add_crowding(p, sum, k);
}

FINISH(shifting) {
    const real fullness = k->slope_scale * sum[SHIFT_FULLNESS] / DIMENSIONS;
    const real interior = clamp((fullness - k->shifting_fullness) * 20, REAL(0.0), REAL(1.0));
    real push[DIMENSIONS];
    FOR_AXES (axis)
        push[axis] = k->shifting_length * k->slope_scale * sum[SHIFT_PUSH + axis];
    const real scale = k->highest_speed * interior / fmax(2 * sqrt(length_squared(push)), REAL(1.0));
    FOR_AXES (axis) {
        const real shift = scale * push[axis];
        a->rate.position[axis] += shift;
#if INTEGRATES_DENSITY
        a->rate.density -= 2 * a->record.density * shift * k->slope_scale * sum[SHIFT_GRADIENT + axis];
#endif
    }
}
