// What several calcs share.

// The bits of a wall particle's `surface`.
enum { SURFACE_NO_SLIP = 1, SURFACE_OF_BODY = 2 };

SPH_INLINE real grip_of(const wall_record *wall) {
    return wall->surface & SURFACE_NO_SLIP ? 1 : 0;
}

// The artificial viscosity of Monaghan 1992 as a pressure, for pairs that approach.
SPH_INLINE lanes viscous_pressure(const pair *p, lanes approach_rate, const sph_numbers *k) {
    return positive_part(approach_rate) * k->artificial_viscosity *
           QUICK_INVERSE(p->distance_squared + k->softening);
}

// How far the fluid particle is inside the sphere around the wall particle's lattice cell.
SPH_INLINE lanes barrier_depth(const pair *p, const sph_numbers *k) {
    return positive_part(k->barrier_radius - p->distance);
}

// The dynamic viscosity of a fluid particle, with that of its eddies.
#if VARIES_VISCOSITY
#define VISCOSITY(record) ((record)->viscosity)
#else
#define VISCOSITY(record) k->dynamic_viscosity
#endif

// What a difference across a pair meets in series. It is 0 if either is.
SPH_INLINE lanes harmonic_mean(lanes a, real b) {
    return 2 * a * (b * QUICK_INVERSE(a + b + REAL(1e-30)));
}

// These give 1 + 2 axis + end for a particle in the buffer of such a side, and otherwise 0.
SPH_INLINE uint inlet_of(const particle *a) {
#if HAS_INLETS && OWN_SET == FLUID
    return a->detail.inlet;
#else
    return 0;
#endif
}

SPH_INLINE uint outlet_of(const particle *a, const cell_window *window) {
    uint outlet = 0;
    FOR_AXES (axis) {
        if ((OUTLETS >> 2 * axis & 1) && a->record.position[axis] < window->side[axis].ends[0])
            outlet = 1 + 2 * axis;
        if ((OUTLETS >> 2 * axis & 2) && a->record.position[axis] > window->side[axis].ends[1])
            outlet = 2 + 2 * axis;
    }
    return outlet;
}
