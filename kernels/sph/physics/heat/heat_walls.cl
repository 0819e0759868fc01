// A wall that is held at a temperature shows the fluid one that goes on in a straight line from its mean
// through the surface's, as wall_state.cl does with the velocity. A heat flux is shared out in proportion to
// F. `heat_flow` is the power per volume that heat_conduction will take from this particle.
enum {
    HEAT_WEIGHT,
    HEAT_WEIGHTED_RISE,
    HEAT_FACTOR,
    HEAT_CONDUCTANCE,
    HEAT_CONDUCTED_RISE,
    HEAT_LEVER,
    heat_walls_sums = HEAT_LEVER + DIMENSIONS
};

PAIR(heat_walls, fluid) {
    const lanes conductance = p->gradient_factor * (2 * CONDUCTIVITY_OF(b, p));
    sum[HEAT_WEIGHT] += p->w;
    sum[HEAT_WEIGHTED_RISE] = MAD(p->w, b->temperature_rise, sum[HEAT_WEIGHTED_RISE]);
    add_along(p, p->w, sum + HEAT_LEVER);
    sum[HEAT_FACTOR] += p->gradient_factor;
    sum[HEAT_CONDUCTANCE] += conductance;
    sum[HEAT_CONDUCTED_RISE] = MAD(conductance, b->temperature_rise, sum[HEAT_CONDUCTED_RISE]);
}

FINISH(heat_walls) {
    real lever[DIMENSIONS];
    FOR_AXES (axis)
        lever[axis] = sum[HEAT_LEVER + axis] / (sum[HEAT_WEIGHT] + REAL(1e-30));
    const mirror_line line = mirror_through_surface(a->halo.position, lever, a->locals.wall_depth, k);
    EXPRESSION_NAMES(line.surface, around);
    const uint solid = a->locals.solid;
    real held = 0, rise = 0, flux = 0;
    SET_WALL_HEAT
    const real beside = sum[HEAT_WEIGHT] > REAL(1e-30) ? sum[HEAT_WEIGHTED_RISE] / sum[HEAT_WEIGHT] : rise;
    const real ghost = fma(line.ratio, rise - beside, rise), supply = flux * SUPPLY_PER_FLUX;
    a->halo.holds_temperature = held;
    a->halo.ghost_rise = ghost;
    a->halo.heat_supply = supply;
    a->locals.heat_flow =
        BEARING_SHARE(a) * k->gradient_scale *
        (held * fma(ghost, sum[HEAT_CONDUCTANCE], -sum[HEAT_CONDUCTED_RISE]) + supply * sum[HEAT_FACTOR]);
}
