// Replaces the rates of the particles beyond an inlet or an outlet; see open_sides.cl.
APPLY(buffer_rates) {
    const uint outlet = outlet_of(a, around->window);
    if (!inlet_of(a) && !outlet)
        return;
    // Fast enough to follow sound, or an outlet would stand in its way like a wall.
    const real rate = k->sound_speed / k->smoothing_length;
    a->rate = (own_rates){0};
    if (inlet_of(a))
        a->rate.density = rate * a->detail.lag * a->record.density / k->bulk_modulus;
    else
        FOR_AXES (axis)
            a->rate.velocity[axis] =
                rate * (axis == (outlet - 1) / 2 ? a->detail.lag : -a->record.velocity[axis]);
}
