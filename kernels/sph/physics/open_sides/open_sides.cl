// Beyond an inlet or an outlet the fluid goes on for one support, as a buffer (after Federico et al. 2012).
// An inlet's particles move at the given velocity and take their pressure from the flow. An outlet's have the
// given pressure and take their velocity from the flow. All else in a buffer stays as it is.

// Sets what is given, after each stage.
APPLY(open_sides) {
    sph_constants later = *k;
    later.time = k->reached_time;
    const surroundings ahead = {&later, around->window, around->constants, around->reduced};
    const uint inlet = INLET_OF(a);
    if (inlet) {
        coordinate at_side[DIMENSIONS];
        FOR_AXES (axis)
            at_side[axis] = axis == (inlet - 1) / 2
                                ? (coordinate)around->window->side[axis].ends[(inlet - 1) % 2]
                                : a->halo.position[axis];
        EXPRESSION_NAMES(at_side, &ahead);
        real inflow[DIMENSIONS] = {0};
        SET_INLET_VELOCITY
        FOR_AXES (axis)
            if (axis == (inlet - 1) / 2) {
                const bool turns_back = inlet % 2 ? inflow[axis] < 0 : inflow[axis] > 0;
                a->halo.velocity[axis] = turns_back ? 0 : (INLET_SHARE)*inflow[axis];
            } else {
                a->halo.velocity[axis] = inflow[axis];
                a->halo.position[axis] = a->locals.anchor[axis];
            }
        return;
    }
    const uint outlet = outlet_of(a->halo.position, around->window);
    if (!outlet || !((OUTLET_PRESSURES | FULL_OUTLETS) >> (outlet - 1) & 1))
        return;
    // In an outlet that runs full, the pressure is by default hydrostatic from its top.
    EXPRESSION_NAMES(a->halo.position, &ahead);
    real gravity[DIMENSIONS], depth[DIMENSIONS];
    gravity_at(a->halo.position, &ahead, gravity);
    FOR_AXES (axis)
        depth[axis] = metres_between(a->halo.position[axis],
                                     around->window->side[axis].ends[gravity[axis] < 0], axis, k);
    SET_OUTLET_DEPTH
    real pressure =
        k->pressure_datum + REST_DENSITY(&a->halo) * along_gravity(a->halo.position, depth, &ahead);
    SET_OUTLET_PRESSURE
    a->halo.density =
        REST_DENSITY(&a->halo) * pow(1 + 7 * (pressure - k->pressure_datum) / k->bulk_modulus, REAL(1.0) / 7);
}
