// What all kernels know of a gas.

#define fluid_is_checked 1
SPH_INLINE uint check_fluid(const fluid_halo *a, real speed_squared, const sph_constants *k) {
    return isfinite(a->density + a->thermal_energy + a->smoothing_length) ? 0 : FAULT_NOT_FINITE;
}

// Per unit of mass.
SPH_INLINE real internal_energy(const fluid_halo *a, const sph_constants *k) {
    return a->thermal_energy;
}
