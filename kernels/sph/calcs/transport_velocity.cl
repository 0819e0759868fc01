// Particles move with v + u, where u is what a background pressure of rho c^2 would add in half a step, and
//   dv / dt = (1 / rho_a) sum V_b (rho_a v_a u_a + rho_b v_b u_b) . grad W
// carries their momentum along (Adami, Hu and Adams 2013). That u is the one of the stage before.
// EDAC also takes the mean pressure of the neighbours out of the force (Ramachandran and Puri 2019).
enum {
    TRANSPORT_GRADIENT = 0,
    TRANSPORT_STRESS = DIMENSIONS,
    TRANSPORT_PRESSURE = 2 * DIMENSIONS,
    TRANSPORT_WEIGHT,
    transport_velocity_sums
};

PAIR(transport_velocity, fluid) {
    add_along(p, p->slope, sum + TRANSPORT_GRADIENT);
    lanes own = 0, other = 0;
    FOR_AXES (axis) {
        own = MAD(a->transport[axis], p->separation[axis], own);
        other = MAD(b->transport[axis], p->separation[axis], other);
    }
    own *= p->slope * a->density;
    other *= p->slope * b->density;
    FOR_AXES (axis)
        sum[TRANSPORT_STRESS + axis] += MAD(own, a->velocity[axis], other * b->velocity[axis]);
    if (IS_EDAC) {
        sum[TRANSPORT_PRESSURE] = MAD(p->shape, b->pressure, sum[TRANSPORT_PRESSURE]);
        sum[TRANSPORT_WEIGHT] += p->shape;
    }
}

PAIR(transport_velocity, wall) {
    add_along(p, p->slope, sum + TRANSPORT_GRADIENT);
}

FINISH(transport_velocity) {
    const real twice_mean =
        IS_EDAC ? 2 * k->confinement * sum[TRANSPORT_PRESSURE] / sum[TRANSPORT_WEIGHT] : 0;
    const real reach = k->confinement * k->step_size * k->sound_speed * k->sound_speed * k->slope_scale;
    FOR_AXES (axis) {
        a->record.transport[axis] = reach * sum[TRANSPORT_GRADIENT + axis];
        a->rate.position[axis] += a->record.transport[axis];
        a->rate.velocity[axis] -=
            k->slope_scale / a->record.density *
            fma(twice_mean, sum[TRANSPORT_GRADIENT + axis], sum[TRANSPORT_STRESS + axis]);
    }
}
