// dv / dt = (2 mu / rho_a) sum V_b F (v_b - v_a) (Morris, Fox and Zhu 1997).
enum { laminar_viscosity_sums = DIMENSIONS };

PAIR(laminar_viscosity, fluid) {
    FOR_AXES (axis)
        sum[axis] = MAD(p->slope, b->velocity[axis] - a->velocity[axis], sum[axis]);
}

PAIR(laminar_viscosity, wall) {
    if (HAS_NO_SLIP)
        FOR_AXES (axis)
            sum[axis] = MAD(p->slope * grip_of(b), b->velocity[axis] - a->velocity[axis], sum[axis]);
}

FINISH(laminar_viscosity) {
    const real scale = 2 * k->dynamic_viscosity * k->slope_scale / a->record.density;
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
