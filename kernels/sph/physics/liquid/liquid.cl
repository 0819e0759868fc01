// What all kernels know of a liquid.

// The artificial viscosity of Monaghan 1992 as a pressure, for pairs that approach.
SPH_INLINE lanes viscous_pressure(const pair *p, lanes approach_rate, const sph_constants *k) {
    return positive_part(approach_rate) * k->artificial_viscosity *
           QUICK_INVERSE(p->distance_squared + k->softening);
}

// How far the fluid particle is inside the sphere around the wall particle's lattice cell.
SPH_INLINE lanes barrier_depth(const pair *p, const sph_constants *k) {
    return positive_part(k->barrier_radius - p->distance);
}

// The dynamic viscosity of a fluid particle, with that of its eddies.
#if HAS(fluid, viscosity)
#define VARIES_VISCOSITY 1
#define VISCOSITY(fields) ((fields)->viscosity)
#else
#define VARIES_VISCOSITY 0
#define VISCOSITY(fields) k->dynamic_viscosity
#endif

#define fluid_is_checked 1
SPH_INLINE uint check_fluid(const fluid_halo *a, real speed_squared, const sph_constants *k) {
    const real density = a->density / MASS_SHARE(a);
    if (!isfinite(density))
        return FAULT_NOT_FINITE;
    if (speed_squared > k->fastest_sound * k->fastest_sound)
        return FAULT_SPEED;
    return density < k->lowest_density || density > k->highest_density ? FAULT_DENSITY : 0;
}

// Per unit of mass. It is the integral of p / rho^2, for Tait's equation expanded in the compression.
SPH_INLINE real internal_energy(const fluid_halo *a, const sph_constants *k) {
#if IS_EDAC
    return a->pressure * a->pressure / (2 * k->bulk_modulus * REST_DENSITY(a));
#else
    const real e = (a->density - REST_DENSITY(a)) * k->inverse_rest_density / MASS_SHARE(a);
    const real series = 21 + e * (35 + e * (35 + e * (21 + e * (7 + e))));
    return k->bulk_modulus * e * e * series / (42 * a->density);
#endif
}
