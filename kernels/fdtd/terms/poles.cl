// Poles by auxiliary differential equations (Taflove and Hagness, Computational Electrodynamics, 3rd edition,
// chapter 9). An entry's state is the change of its polarisation in the coming step, and the polarisation.
// Its kind is the number of its pole, whose constants wm_fdtd_recurrence explains.

// Gives the new E.
INLINE real take_pole_currents(FIELD_PARAMETERS, const term_points *points, size_t point) {
    const ulong address = points->addresses[point];
    global const real2 *states = (global const real2 *)points->states;
    real current = 0;
    for (uint entry = points->starts[point]; entry < points->starts[point + 1]; entry++)
        current += states[entry].x;
    return VALUE_AT(address) = fma(-points->weights[point], current, VALUE_AT(address));
}

TERM_KERNEL(pole_currents) {
    take_pole_currents(FIELD_ARGUMENTS, points, point);
}

TERM_KERNEL(poles) {
    const uint first = points->starts[point], end = points->starts[point + 1];
    global real2 *states = (global real2 *)points->states;
    const real field = take_pole_currents(FIELD_ARGUMENTS, points, point);
    for (uint entry = first; entry < end; entry++) {
        const real4 recurrence = ((global const real4 *)points->constants)[points->kinds[entry]];
        const real2 state = states[entry];
        const real drive = points->shares[entry] * field;
        const real polarisation = fma(recurrence.w, drive, state.y + state.x);
        const real change =
            fma(recurrence.x, state.x, fma(recurrence.y, drive, -recurrence.z * polarisation));
        states[entry] = (real2)(change, polarisation);
    }
}
