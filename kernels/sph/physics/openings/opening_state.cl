// Finds after each stage whose buffer a particle is in, and sets what is given there.
APPLY(opening_state) {
    int opening = -1;
    for (int index = 0; index < OPENING_COUNT; index++) {
        real place[3];
        if (place_at_opening(a->halo.position, NUMBERS_OF(index), k, place) && place[2] < 0)
            opening = index;
    }
    a->locals.opening = opening + 1;
    FOR_AXES (axis)
        a->halo.opening_normal[axis] = opening < 0 ? 0 : NUMBERS_OF(opening)[OPENING_AXES + 6 + axis];
    if (opening < 0)
        return;
    // The acoustic damper would take the back of the bore for a wall that the liquid runs into.
    a->halo.damping_pressure = 0;
    CONSTANTS_SPACE real *numbers = NUMBERS_OF(opening);
    const int kind = (int)numbers[OPENING_KIND];
    EXPRESSION_NAMES_AT(a->halo.position, around, k->reached_time);
    real given = 0;
    SET_OPENING_VALUE
    if (kind <= GIVES_SPEED) {
        FOR_AXES (axis)
            a->halo.velocity[axis] = given * numbers[OPENING_FACTOR] * a->halo.opening_normal[axis];
        return;
    }
    // Liquid that enters has spent some of its pressure on its speed. Without that loss a jet would feed
    // itself.
    real inflow = 0;
    FOR_AXES (axis)
        inflow += a->halo.velocity[axis] * a->halo.opening_normal[axis];
    const real density = REST_DENSITY(&a->halo);
    real pressure = kind == GIVES_LEVEL
                        ? -density * k->gravity[DIMENSIONS - 1] * (given - (DIMENSIONS == 3 ? z : y))
                        : given;
    pressure -=
        density / 2 *
        (larger(inflow, 0) * inflow - (kind == GIVES_STATIC_PRESSURE ? numbers[OPENING_MEAN_SQUARE] : 0));
    pressure = kind == GIVES_LEVEL ? larger(pressure, 0) : pressure;
    a->halo.density =
        density *
        pow(larger(1 + 7 * (pressure - k->pressure_datum) / k->bulk_modulus, REAL(0.01)), REAL(1.0) / 7);
}
