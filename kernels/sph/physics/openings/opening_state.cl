// Finds after each stage whose buffer a particle is in, and sets what is given there.

// The elastic stress of a paste along the direction. A given pressure is the whole load on the plane, and
// this bears a part of it.
SPH_INLINE real tension_along(const own_halo *fields, const real *normal) {
    real tension = 0;
#if HAS(fluid, elastic_stress)
    FOR_AXES (axis)
        tension += normal[axis] * row_times(fields->elastic_stress, axis, normal);
#endif
    return tension;
}

APPLY(opening_state) {
    int opening = -1;
    real ahead = MEASURED_PITCHES * 2 * k->spacing;
    for (int index = 0; index < OPENING_COUNT; index++) {
        real place[3];
        if (place_at_opening(a->halo.position, NUMBERS_OF(index), k, place) && place[2] < ahead) {
            opening = index;
            ahead = place[2];
        }
    }
    const bool is_within = ahead < 0;
    a->locals.opening = is_within ? opening + 1 : 0;
    a->locals.opening_excess = 0;
    FOR_AXES (axis)
        a->halo.opening_normal[axis] = is_within ? NUMBERS_OF(opening)[OPENING_AXES + 6 + axis] : 0;
    if (opening < 0)
        return;
    // The acoustic damper would take the back of the bore for a wall that the liquid runs into.
    if (is_within)
        a->halo.damping_pressure = 0;
    CONSTANTS_SPACE real *numbers = NUMBERS_OF(opening);
    const int kind = (int)numbers[OPENING_KIND];
    EXPRESSION_NAMES_AT(a->halo.position, around, k->reached_time);
    real given = 0;
    SET_OPENING_VALUE
    if (kind <= GIVES_SPEED) {
        for (int axis = 0; is_within && axis < DIMENSIONS; axis++)
            a->halo.velocity[axis] = given * numbers[OPENING_FACTOR] * a->halo.opening_normal[axis];
        return;
    }
    // Liquid that enters has spent some of its pressure on its speed. Without that loss a jet would feed
    // itself.
    real normal[DIMENSIONS], inflow = 0;
    FOR_AXES (axis) {
        normal[axis] = numbers[OPENING_AXES + 6 + axis];
        inflow += a->halo.velocity[axis] * normal[axis];
    }
    const real density = REST_DENSITY(&a->halo);
    real pressure = kind == GIVES_LEVEL
                        ? -density * k->gravity[DIMENSIONS - 1] * (given - (DIMENSIONS == 3 ? z : y))
                        : given;
    pressure -=
        density / 2 *
        (larger(inflow, 0) * inflow - (kind == GIVES_STATIC_PRESSURE ? numbers[OPENING_MEAN_SQUARE] : 0));
    pressure = kind == GIVES_LEVEL ? larger(pressure, 0) : pressure;
    pressure += tension_along(&a->halo, normal) - k->pressure_datum;
    if (is_within)
        a->halo.density =
            density *
            pow(larger(1 + 7 * (pressure + numbers[OPENING_GRADIENT] * ahead) / k->bulk_modulus, REAL(0.01)),
                REAL(1.0) / 7);
    else if (isfinite(pressure))
        a->locals.opening_excess = k->bulk_modulus / 7 * (pow(a->halo.density / density, 7) - 1) - pressure;
}
