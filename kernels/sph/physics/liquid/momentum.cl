// dv / dt = -(1 / rho_a) sum V_b (p_a + p_b) grad W, the symmetric form of Colagrossi and
// Landrini 2003. Between fluids each pressure is weighted by the other's density (Hu and Adams 2007), which
// keeps the acceleration continuous.
enum { momentum_sums = DIMENSIONS };

PAIR(momentum, fluid) {
#if MIXES_DENSITIES
    const lanes push = MAD(a->pressure * b->rest_density + b->pressure * a->rest_density,
                           2 * QUICK_INVERSE(a->rest_density + b->rest_density), 2 * k->pressure_offset);
#else
    const lanes push = (a->pressure + 2 * k->pressure_offset) + b->pressure;
#endif
    add_along(p, push * p->gradient_factor, sum);
}

PAIR(momentum, wall) {
    add_along(p, ((a->pressure + 2 * k->pressure_offset) + WALL_PRESSURE(p, -1, b, a)) * p->gradient_factor,
              sum);
}

FINISH(momentum) {
    const real scale = k->gradient_scale / a->halo.density;
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
