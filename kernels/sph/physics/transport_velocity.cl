// Particles move with v + u, where u is what a background pressure would add in half a step (Adami, Hu and
// Adams 2013). That pressure is rho c h / dt; with rho c^2 a stretched lattice collapses. They then see the
// velocity change by dv / dt = (u . grad) v, which is summed in differences so that it does not depend on the
// frame (as in Adepu and Ramachandran 2021). EDAC also takes the mean pressure of the neighbours out of the
// force (Ramachandran and Puri 2019).
enum {
    TRANSPORT_PRESSURE,
    TRANSPORT_WEIGHT,
    TRANSPORT_CROWDING,
    TRANSPORT_SHEAR = TRANSPORT_CROWDING + DIMENSIONS,
    transport_velocity_sums = TRANSPORT_SHEAR + DIMENSIONS * DIMENSIONS
};

PAIR(transport_velocity, fluid) {
    add_along(p, p->gradient_factor, sum + TRANSPORT_CROWDING);
    FOR_AXES (axis)
        add_along(p, p->gradient_factor * (a->velocity[axis] - b->velocity[axis]),
                  sum + TRANSPORT_SHEAR + axis * DIMENSIONS);
    if (IS_EDAC) {
        sum[TRANSPORT_PRESSURE] = MAD(p->w, b->pressure, sum[TRANSPORT_PRESSURE]);
        sum[TRANSPORT_WEIGHT] += p->w;
    }
}

PAIR(transport_velocity, wall) {
    add_along(p, p->gradient_factor, sum + TRANSPORT_CROWDING);
}

FINISH(transport_velocity) {
    const real scale = k->confinement * k->gradient_scale;
    const real twice_mean = IS_EDAC ? 2 * sum[TRANSPORT_PRESSURE] / sum[TRANSPORT_WEIGHT] : 0;
    FOR_AXES (axis) {
        const real crowding = scale * sum[TRANSPORT_CROWDING + axis];
        const real transport = k->sound_speed * k->smoothing_length * crowding;
        a->rate.position[axis] += transport;
        a->rate.velocity[axis] -= twice_mean * crowding / a->halo.density;
        FOR_AXES (component)
            a->rate.velocity[component] +=
                transport * scale * sum[TRANSPORT_SHEAR + component * DIMENSIONS + axis];
    }
}
