// dv / dt = -strength s^2 v within a zone, where s grows from 0 to 1 across it (Israeli and Orszag 1981).
APPLY(damping_zones) {
    real place[DIMENSIONS], decay = 0;
    FOR_AXES (axis)
        place[axis] = place_on_axis(a->halo.position, axis, k);
    for (int index = 0; index < DAMPING_ZONE_COUNT; index++) {
        // For each axis its bounds and the slope of s, then s at the origin and the strength.
        CONSTANTS_SPACE real *zone =
            around->constants + DAMPING_ZONE_CONSTANTS + index * (3 * DIMENSIONS + 2);
        real share = zone[3 * DIMENSIONS];
        bool inside = true;
        FOR_AXES (axis) {
            inside = inside && place[axis] >= zone[3 * axis] && place[axis] <= zone[3 * axis + 1];
            share = fma(place[axis], zone[3 * axis + 2], share);
        }
        decay = inside ? fmax(decay, zone[3 * DIMENSIONS + 1] * share * share) : decay;
    }
    FOR_AXES (axis)
        a->rate.velocity[axis] -= decay * a->halo.velocity[axis];
}
