// How far a particle in a buffer lags behind its neighbours on the side of the flow: in its pressure, carried
// hydrostatically, where the velocity is given, and otherwise in its velocity.
enum {
    AHEAD_FILL,
    AHEAD_WEIGHT,
    AHEAD_PRESSURE,
    AHEAD_VELOCITY,
    AHEAD_LEVER = AHEAD_VELOCITY + DIMENSIONS,
    opening_lag_sums = AHEAD_LEVER + DIMENSIONS
};

PAIR(opening_lag, fluid) {
    lanes ahead = 0;
    FOR_AXES (axis)
        ahead = MAD(-p->separation[axis], a->opening_normal[axis], ahead);
    // Those in its own line count most, or the buffer would flatten the flow's profile.
    const lanes fill = p->w * positive_part(ahead),
                in_line =
                    ahead * ahead * QUICK_INVERSE(p->distance_squared + REAL(1e-6) * k->spacing * k->spacing),
                weight = fill * squared(squared(squared(in_line)));
    sum[AHEAD_FILL] += fill;
    sum[AHEAD_WEIGHT] += weight;
    sum[AHEAD_PRESSURE] = MAD(weight, b->pressure - a->pressure, sum[AHEAD_PRESSURE]);
    FOR_AXES (axis)
        sum[AHEAD_VELOCITY + axis] =
            MAD(weight, b->velocity[axis] - a->velocity[axis], sum[AHEAD_VELOCITY + axis]);
    add_along(p, weight * b->density, sum + AHEAD_LEVER);
}

FINISH(opening_lag) {
    a->locals.opening_lag = 0;
    // A full kernel has about 0.2 h ahead.
    a->locals.opening_lead = 1 - ramp(KERNEL_SUM(sum[AHEAD_FILL]), 0, REAL(0.04) * k->smoothing_length);
    if (a->locals.opening == 0 || !(sum[AHEAD_WEIGHT] > REAL(1e-12) * sum[AHEAD_FILL]))
        return;
    real lag = 0;
    if (NUMBERS_OF(a->locals.opening - 1)[OPENING_KIND] <= GIVES_SPEED)
        lag = sum[AHEAD_PRESSURE] + along_gravity(a->halo.position, sum + AHEAD_LEVER, around);
    else
        FOR_AXES (axis)
            lag += sum[AHEAD_VELOCITY + axis] * a->halo.opening_normal[axis];
    a->locals.opening_lag = lag / sum[AHEAD_WEIGHT];
}
