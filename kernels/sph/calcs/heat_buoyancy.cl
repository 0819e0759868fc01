// dv / dt = -beta (T - T_reference) g, the approximation of Boussinesq.
APPLY(heat_buoyancy) {
    EXPRESSION_NAMES(a, around);
    real gravity[DIMENSIONS];
    SET_BUOYANT_GRAVITY
    FOR_AXES (axis)
        a->rate.velocity[axis] -= a->detail.thermal_expansion * a->record.temperature_rise * gravity[axis];
}
