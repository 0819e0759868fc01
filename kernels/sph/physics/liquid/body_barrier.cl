// A spring along each facet's normal keeps fluid off a body. Pressure holds the bulk further away; this stops
// the lone drop whose pressure would not. The sides of the domain have a stop instead.
enum { body_barrier_sums = DIMENSIONS };

PAIR(body_barrier, wall) {
    if (b->surface & SURFACE_FACET)
        add_push_of(p, b->facet_area, b->surface, BARRIER_HEIGHT(b->surface & SURFACE_THIN), 1, sum, k);
}

FINISH(body_barrier) {
    FOR_AXES (axis)
        a->rate.velocity[axis] += k->barrier_stiffness * sum[axis];
}
