// dv / dt = -beta (T - T_reference) g, the approximation of Boussinesq.
APPLY(heat_buoyancy) {
    EXPRESSION_NAMES(a->halo.position, around);
    real gravity[DIMENSIONS];
    SET_BUOYANT_GRAVITY
    FOR_AXES (axis)
        a->rate.velocity[axis] -= a->locals.thermal_expansion * a->halo.temperature_rise * gravity[axis];
}
