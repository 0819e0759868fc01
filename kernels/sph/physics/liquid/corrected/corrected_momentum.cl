// dv / dt = -(1 / rho_a) sum V_b (p_b B_a + p_a B_b) grad W (Zhang, Adams and Hu 2024), where B corrects the
// kernel's gradient. It conserves momentum, and a uniform pressure gives the particles no stiffness in shear.
// Between fluids each pressure is weighted as in momentum.cl.
enum {
    PUSH_OF_OTHERS = 0,              // sum V F p_b x
    PUSH_LEVER = DIMENSIONS,         // sum V F x, with the weight of p_b
    PUSH_OWN_LEVER = 2 * DIMENSIONS, // what sum V F B_b x, with the weight of p_a, has beyond that
    corrected_momentum_sums = 3 * DIMENSIONS
};

PAIR(corrected_momentum, fluid) {
    const lanes factor = BY_INERTIA(p->cell_factor, a, b), push = PUSHING_PRESSURE(b) + k->pressure_offset;
    lanes own[DIMENSIONS];
    FOR_AXES (axis) {
        own[axis] = factor * p->separation[axis];
        const lanes other =
            MIXES_DENSITIES ? 2 * p->cell_factor * p->separation[axis] - own[axis] : own[axis];
        sum[PUSH_OF_OTHERS + axis] = MAD(push, other, sum[PUSH_OF_OTHERS + axis]);
        sum[PUSH_LEVER + axis] += other;
        if (MIXES_DENSITIES)
            sum[PUSH_OWN_LEVER + axis] += own[axis] - other;
    }
    ADD_PRODUCT(b->kernel_correction, own, sum + PUSH_OWN_LEVER);
}

PAIR(corrected_momentum, wall) {
    add_along(p, p->cell_factor, sum + PUSH_LEVER);
    add_along(p, p->cell_factor * (WALL_PRESSURE(p, -1, b, a) + k->pressure_offset + AIRED_SUCTION(a)),
              sum + PUSH_OF_OTHERS);
}

FINISH(corrected_momentum) {
    const real scale = k->gradient_scale / REST_DENSITY(&a->halo),
               pressure = PUSHING_PRESSURE(&a->halo) + k->pressure_offset;
    FOR_AXES (axis) {
        const real lever = sum[PUSH_LEVER + axis] + sum[PUSH_OWN_LEVER + axis];
        const real others =
            sum[PUSH_OF_OTHERS + axis] + row_times(a->halo.kernel_correction, axis, sum + PUSH_OF_OTHERS);
        a->rate.velocity[axis] += scale * fma(pressure, lever, others);
        const real crowding =
            k->gradient_scale / 2 *
            (lever + sum[PUSH_LEVER + axis] + row_times(a->halo.kernel_correction, axis, sum + PUSH_LEVER));
        a->locals.local_crowding[axis] = crowding;
        // Air pushes where neighbours are missing.
        a->rate.velocity[axis] -= 2 * a->halo.air_pressure / REST_DENSITY(&a->halo) * crowding;
    }
}
