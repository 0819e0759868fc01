// dv / dt = -(1 / rho_a) sum V F ((T_a + T_b) x_ab + q_a - q_b), over the pastes. It is the adjoint of the
// strains in paste_stress.cl, so it conserves momentum and does the work that they store.
enum {
    PASTE_OF_OTHERS = 0,
    PASTE_OWN_LEVER = DIMENSIONS,
    PASTE_OWN_WEIGHT = 2 * DIMENSIONS,
    PASTE_SLIP_LEVER,
    paste_force_sums = PASTE_SLIP_LEVER + DIMENSIONS
};

PAIR(paste_force, fluid) {
    const lanes factor = (b->flow_index > 0 ? REAL(1.0) : 0) * p->cell_factor;
    add_along(p, factor, sum + PASTE_OWN_LEVER);
    sum[PASTE_OWN_WEIGHT] += factor;
    FOR_AXES (row) {
        lanes pull = -b->hourglass_force[row];
        FOR_AXES (column)
            pull = MAD(b->corrected_stress[row * DIMENSIONS + column], p->separation[column], pull);
        sum[PASTE_OF_OTHERS + row] = MAD(factor, pull, sum[PASTE_OF_OTHERS + row]);
    }
}

// A no-slip wall mirrors the particle's own stress, and any other only the normal part of that.
PAIR(paste_force, wall) {
    add_along(p, 2 * GRIP_OF(b) * p->cell_factor, sum + PASTE_OWN_LEVER);
    sum[PASTE_OWN_WEIGHT] += 2 * GRIP_OF(b) * p->cell_factor;
    add_along(p, 2 * (1 - GRIP_OF(b)) * p->cell_factor, sum + PASTE_SLIP_LEVER);
}

FINISH(paste_force) {
    const real scale = a->halo.flow_index > 0 ? k->gradient_scale / REST_DENSITY(&a->halo) : 0;
    FOR_AXES (row) {
        real pull = sum[PASTE_OF_OTHERS + row] + a->halo.hourglass_force[row] * sum[PASTE_OWN_WEIGHT] +
                    a->halo.stress_on_wall * sum[PASTE_SLIP_LEVER + row];
        FOR_AXES (column)
            pull =
                fma(a->halo.corrected_stress[row * DIMENSIONS + column], sum[PASTE_OWN_LEVER + column], pull);
        a->rate.velocity[row] -= scale * pull;
    }
}
