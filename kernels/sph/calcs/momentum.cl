// dv / dt = -(1 / rho_a) sum V_b (p_a + p_b + viscous pressure) grad W, the symmetric form of Colagrossi and
// Landrini 2003.
enum { momentum_sums = DIMENSIONS };

PAIR(momentum, fluid) {
    lanes push = (a->pressure + k->twice_background_pressure) + b->pressure;
    if (HAS_ARTIFICIAL_VISCOSITY)
        push += viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
    add_along(p, push * p->slope, sum);
}

PAIR(momentum, wall) {
    lanes push = (a->pressure + k->twice_background_pressure) + b->pressure;
    if (HAS_ARTIFICIAL_VISCOSITY && HAS_NO_SLIP)
        push += grip_of(b) * viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
    add_along(p, push * p->slope, sum);
}

FINISH(momentum) {
    const real scale = k->slope_scale / a->record.density;
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
