// Replaces the rates of the particles beyond an inlet or an outlet; see open_sides.cl.
APPLY(buffer_rates) {
#if HAS_INLETS
    if (a->detail.inlet) {
        a->rate = (own_rates){.density = a->rate.density};
        return;
    }
#endif
#if OUTLETS
    const uint outlet = outlet_of(a, around->window);
    if (!outlet)
        return;
    // Fast enough to follow sound, or the buffer would stand in its way like a wall.
    const real rate = k->sound_speed / k->smoothing_length;
    a->rate = (own_rates){0};
    FOR_AXES (axis)
        a->rate.velocity[axis] =
            rate * (axis == (outlet - 1) / 2 ? a->detail.outlet_lag : -a->record.velocity[axis]);
#endif
}
