// No particle ends a stage beyond a wall of the domain, whatever pushed it.
APPLY(stop_at_sides) {
    if (inlet_of(a))
        return;
    FOR_AXES (axis) {
        const coordinate low = around->window->stop[axis].ends[0], high = around->window->stop[axis].ends[1];
        const coordinate position = a->record.position[axis];
        const real velocity = a->record.velocity[axis];
        a->record.position[axis] = clamp(position, low, high);
        if ((position < low && velocity < 0) || (position > high && velocity > 0))
            a->record.velocity[axis] = 0;
    }
}
