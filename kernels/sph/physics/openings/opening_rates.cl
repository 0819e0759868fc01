// Replaces the rates of the particles in a buffer, which follow the flow as fast as sound does.
APPLY(opening_rates) {
    if (a->locals.opening == 0)
        return;
    CONSTANTS_SPACE real *numbers = NUMBERS_OF(a->locals.opening - 1);
    const real rate = OWN_SOUND_SPEED(&a->halo) / k->smoothing_length;
    const own_rates own = a->rate;
    a->rate = (own_rates){0};
    if (numbers[OPENING_KIND] <= GIVES_SPEED) {
        a->rate.density = rate * a->locals.opening_lag * a->halo.density / k->bulk_modulus;
        return;
    }
#if HAS(fluid, elastic_stress)
    // The free layer needs its stress, and that of the paste behind it.
    FOR_EACH (entry, SYMMETRIC)
        a->rate.elastic_stress[entry] = own.elastic_stress[entry];
    FOR_AXES (axis)
        a->rate.hourglass_force[axis] = own.hourglass_force[axis];
#endif
    // Particles with none ahead to follow move by their own forces. So does the first layer, or it would hold
    // back a flow that converges, and a paste's pressure would zigzag before it.
    real place[3], speed = a->locals.opening_lag;
    place_at_opening(a->halo.position, numbers, k, place);
    FOR_AXES (axis)
        speed += a->halo.velocity[axis] * a->halo.opening_normal[axis];
    const real freedom = larger(a->locals.opening_lead, ramp(place[2] * k->inverse_spacing, -2, -1));
    // The buffer ends within its support, and that gap must draw it back neither by pressure nor by shifting.
    real push = 0, shift = 0;
    FOR_AXES (axis) {
        push += 2 * (a->halo.pressure + k->pressure_offset) / REST_DENSITY(&a->halo) *
                a->locals.local_crowding[axis] * a->halo.opening_normal[axis];
        shift += own.position[axis] * a->halo.opening_normal[axis];
    }
    FOR_AXES (axis) {
        const real back = (1 - a->locals.opening_lead) * a->halo.opening_normal[axis];
        a->rate.velocity[axis] = mix(rate * (speed * a->halo.opening_normal[axis] - a->halo.velocity[axis]),
                                     own.velocity[axis] - back * push, freedom);
        a->rate.position[axis] = freedom * (own.position[axis] - back * shift);
    }
}
