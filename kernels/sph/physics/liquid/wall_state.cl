// A wall particle's pressure, and its velocity for viscosity, from the fluid (Adami, Hu and Adams 2012):
//   p_w = sum (p_f + rho_f (g - a_w) . (x_w - x_f)) W / sum W        v_w = 2 v_wall - sum v_f W / sum W
enum {
    WALL_LEVER = 0,
    WALL_VELOCITY = DIMENSIONS,
    WALL_PRESSURE = 2 * DIMENSIONS,
    WALL_WEIGHT,
    wall_state_sums
};

PAIR(wall_state, fluid) {
    add_along(p, p->w * b->density, sum + WALL_LEVER);
    FOR_AXES (axis)
        sum[WALL_VELOCITY + axis] = MAD(p->w, b->velocity[axis], sum[WALL_VELOCITY + axis]);
    sum[WALL_PRESSURE] = MAD(p->w, b->pressure, sum[WALL_PRESSURE]);
    sum[WALL_WEIGHT] += p->w;
}

FINISH(wall_state) {
    const real share = sum[WALL_WEIGHT] > REAL(1e-30) ? 1 / sum[WALL_WEIGHT] : 0;
    real pressure = sum[WALL_PRESSURE] + along_gravity(a->halo.position, sum + WALL_LEVER, around);
#if HAS(wall, motion)
    FOR_AXES (axis)
        pressure -= a->locals.acceleration[axis] * sum[WALL_LEVER + axis];
#endif
    a->halo.pressure = fmax(pressure * share, k->lowest_wall_pressure);
    if (HAS_NO_SLIP) {
        EXPRESSION_NAMES(a->halo.position, around);
        const uint solid = a->locals.solid;
        real sliding[DIMENSIONS] = {0};
        SET_SLIDING_VELOCITY
#if HAS(wall, motion)
        FOR_AXES (axis)
            sliding[axis] += a->halo.motion[axis];
#endif
        FOR_AXES (axis)
            a->halo.velocity[axis] = 2 * sliding[axis] - sum[WALL_VELOCITY + axis] * share;
    }
}
