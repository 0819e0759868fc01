// A spring keeps fluid out of the spheres around a body's lattice cells, which together cover the solid.
// Pressure holds the bulk further off; this stops the lone drop whose pressure would not. The sides of the
// domain do without it: they have a stop that is perfectly smooth, and a thin sheet would feel the spheres
// as roughness.
enum { body_barrier_sums = DIMENSIONS };

PAIR(body_barrier, wall) {
    if (b->surface & SURFACE_OF_BODY)
        add_along(p, barrier_depth(p, k), sum);
}

FINISH(body_barrier) {
    FOR_AXES (axis)
        a->rate.velocity[axis] += k->barrier_stiffness * sum[axis];
}
