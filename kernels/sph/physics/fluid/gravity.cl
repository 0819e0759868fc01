// dv / dt = g.
APPLY(gravity) {
    real gravity[DIMENSIONS];
    gravity_at(a->halo.position, around, gravity);
    FOR_AXES (axis)
        a->rate.velocity[axis] += gravity[axis];
}
