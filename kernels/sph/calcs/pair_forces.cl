// The forces within a pair, which the fluid and the loads on bodies share.

// The artificial viscosity of Monaghan 1992 as a pressure, for pairs that approach.
SPH_INLINE lanes viscous_pressure(const pair *p, lanes approach_rate, const sph_numbers *k) {
    return positive_part(approach_rate) * k->artificial_viscosity *
           QUICK_INVERSE(p->distance_squared + k->softening);
}

// How far the fluid particle is inside the sphere around the wall particle's lattice cell.
SPH_INLINE lanes barrier_depth(const pair *p, const sph_numbers *k) {
    return positive_part(k->barrier_radius - p->distance);
}
