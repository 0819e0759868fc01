// Moves particles from crowded to sparse places (Sun et al. 2019):
//   dx / dt = -U 2h sum (1 + 0.2 (W / W(spacing))^4) V_b grad W, at most U / 2, with U the highest speed.
// Beside a free surface the sum points out of the fluid, so it fades where div x shows missing neighbours
// (Lind et al. 2012).
enum { shifting_sums = DIMENSIONS + 1 };

SPH_INLINE void add_crowding(const pair *p, lanes *sum, const sph_numbers *k) {
    const lanes closeness = squared(squared(p->shape * k->inverse_spacing_shape));
    add_along(p, p->slope * MAD(closeness, REAL(0.2), 1), sum);
    sum[DIMENSIONS] = MAD(p->slope, p->distance_squared, sum[DIMENSIONS]);
}

PAIR(shifting, fluid) {
    add_crowding(p, sum, k);
}

PAIR(shifting, wall) {
    add_crowding(p, sum, k);
}

FINISH(shifting) {
    const real fullness = k->slope_scale * sum[DIMENSIONS] / DIMENSIONS;
    const real interior = clamp((fullness - k->shifting_fullness) * 20, REAL(0.0), REAL(1.0));
    real push[DIMENSIONS];
    FOR_AXES (axis)
        push[axis] = k->shifting_length * k->slope_scale * sum[axis];
    const real scale = k->highest_speed * interior / fmax(2 * sqrt(length_squared(push)), REAL(1.0));
    FOR_AXES (axis)
        a->rate.position[axis] += scale * push[axis];
}
