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

// A pole is a spring with a mass, or for a relaxation without one; a lumped part's capacitor and inductor are
// the same. With `coupling` 1 the motion counts as the product of the last change and the next, which the
// steps conserve. With 0 it is a square, and a pole of negative strength counts as one of positive.
TERM_ENERGY(pole_energy) {
    const ulong address = points->addresses[point];
    real sum = 0;
    for (uint entry = points->starts[point]; entry < points->starts[point + 1]; entry++) {
        const real4 recurrence = ((global const real4 *)points->constants)[points->kinds[entry]];
        const real2 state = ((global const real2 *)points->states)[entry];
        const real share = points->shares[entry], strength = share * (recurrence.y + recurrence.w),
                   spring = recurrence.z * state.y, force = recurrence.y * share * VALUE_AT(address) - spring,
                   mass = recurrence.x == 0 ? 0 : (1 + recurrence.x) / 2;
        if (strength != 0)
            sum += (mass * state.x * (state.x - coupling * force) + spring * state.y) /
                   (coupling != 0 ? strength : fabs(strength));
    }
    return sum;
}
