// The forces within a pair, which the fluid and the loads on bodies share.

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
