// No particle ends a stage beyond a wall of the domain, whatever pushed it.
APPLY(stop_at_sides) {
    if (INLET_OF(a))
        return;
    FOR_AXES (axis) {
        const coordinate low = around->window->stop[axis].ends[0], high = around->window->stop[axis].ends[1];
        const coordinate position = a->halo.position[axis];
        const real velocity = a->halo.velocity[axis];
        a->halo.position[axis] = clamp(position, low, high);
        if ((position < low && velocity < 0) || (position > high && velocity > 0))
            a->halo.velocity[axis] = 0;
    }
}
