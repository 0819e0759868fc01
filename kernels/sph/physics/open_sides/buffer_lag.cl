// How far a particle in a buffer lags behind its neighbours on the side of the domain: beyond an outlet in
// its velocity, and beyond an inlet in its pressure, carried hydrostatically. See open_sides.cl.
enum {
    LAG_WEIGHT,
    LAG_VALUE,
    LAG_LEVER,
    LAG_SUMS = LAG_LEVER + DIMENSIONS,
    buffer_lag_sums = 2 * DIMENSIONS * LAG_SUMS
};

#define FOR_BUFFERED_SIDES(side)                                                                             \
    _Pragma("unroll") for (int side = 0; side < 2 * DIMENSIONS; side++) if ((INLETS | OUTLETS) >> side & 1)

PAIR(buffer_lag, fluid) {
    FOR_BUFFERED_SIDES(side) {
        const int axis = side / 2;
        const lanes weight = p->w * positive_part(side % 2 ? p->separation[axis] : -p->separation[axis]);
        lanes *own = sum + side * LAG_SUMS;
        own[LAG_WEIGHT] += weight;
        own[LAG_VALUE] = MAD(
            weight, INLETS >> side & 1 ? b->pressure - a->pressure : b->velocity[axis] - a->velocity[axis],
            own[LAG_VALUE]);
        if (INLETS >> side & 1)
            add_along(p, weight * b->density, own + LAG_LEVER);
    }
}

FINISH(buffer_lag) {
    const uint buffer = INLET_OF(a) ? INLET_OF(a) : outlet_of(a->halo.position, around->window);
    a->locals.lag = 0;
    FOR_BUFFERED_SIDES(side) {
        const real *own = sum + side * LAG_SUMS;
        if (buffer == side + 1 && own[LAG_WEIGHT] > 0)
            a->locals.lag =
                (own[LAG_VALUE] + along_gravity(a->halo.position, own + LAG_LEVER, around)) / own[LAG_WEIGHT];
    }
}
