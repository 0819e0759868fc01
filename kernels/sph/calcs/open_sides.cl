// Beyond an inlet or an outlet the fluid goes on for one support, as a buffer (after Federico et al. 2012).
// An inlet's particles move at the given velocity and take their pressure from the flow. An outlet's have the
// given pressure and take their velocity from the flow. All else in a buffer stays as it is.

// Sets what is given, after each stage.
APPLY(open_sides) {
    sph_numbers later = *k;
    later.time = k->reached_time;
    const surroundings ahead = {&later, around->window, around->constants, around->calc_fault};
    const uint inlet = inlet_of(a);
    if (inlet) {
        particle at_side = *a;
        FOR_AXES (axis)
            if (axis == (inlet - 1) / 2)
                at_side.record.position[axis] = around->window->side[axis].ends[(inlet - 1) % 2];
        EXPRESSION_NAMES(&at_side, &ahead);
        real inflow[DIMENSIONS] = {0};
        SET_INLET_VELOCITY
        FOR_AXES (axis)
            if (axis == (inlet - 1) / 2) {
                const bool turns_back = inlet % 2 ? inflow[axis] < 0 : inflow[axis] > 0;
                a->record.velocity[axis] = turns_back ? 0 : inflow[axis];
            } else {
                a->record.velocity[axis] = inflow[axis];
                a->record.position[axis] = a->detail.anchor[axis];
            }
        return;
    }
    const uint outlet = outlet_of(a, around->window);
    const bool is_given = outlet && (OUTLET_PRESSURES >> (outlet - 1) & 1);
    if (!is_given && (!outlet || k->confinement == 0))
        return;
    // Where fluid fills the domain, the pressure is by default hydrostatic from its highest corner.
    real gravity[DIMENSIONS], depth[DIMENSIONS];
    gravity_at(a, &ahead, gravity);
    FOR_AXES (axis)
        depth[axis] = metres_between(a->record.position[axis],
                                     around->window->side[axis].ends[gravity[axis] < 0], axis, k);
    real pressure[1] = {REST_DENSITY(&a->record) * along_gravity(a, depth, &ahead)};
    EXPRESSION_NAMES(a, &ahead);
    SET_OUTLET_PRESSURE
    a->record.density = REST_DENSITY(&a->record) * pow(1 + 7 * pressure[0] / k->bulk_modulus, REAL(1.0) / 7);
}
