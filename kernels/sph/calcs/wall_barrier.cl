// A spring keeps fluid out of the spheres around the wall's lattice cells, which together cover the solid.
// Pressure holds the bulk further off; this stops the lone drop whose pressure would not.
enum { wall_barrier_sums = DIMENSIONS };

PAIR(wall_barrier, wall) {
    add_along(p, barrier_depth(p, k), sum);
}

FINISH(wall_barrier) {
    FOR_AXES (axis)
        a->rate.velocity[axis] += k->barrier_stiffness * sum[axis];
}
