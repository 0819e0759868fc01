// Replaces the rates of the particles beyond an inlet or an outlet; see open_sides.cl.
APPLY(buffer_rates) {
    const uint outlet = outlet_of(a->halo.position, around->window);
    if (!INLET_OF(a) && !outlet)
        return;
    // Fast enough to follow sound, or an outlet would stand in its way like a wall.
    const real rate = k->sound_speed / k->smoothing_length;
    a->rate = (own_rates){0};
    if (INLET_OF(a))
        a->rate.density = rate * a->locals.lag * a->halo.density / k->bulk_modulus;
    else
        FOR_AXES (axis)
            a->rate.velocity[axis] =
                rate * (axis == (outlet - 1) / 2 ? a->locals.lag : -a->halo.velocity[axis]);
}
