// Finds the smoothing length h at which a kernel holds as many particles as it did on the lattice, so that a
// particle's volume goes as h^D (Hopkins 2013). A wall counts as filled with the particle's own gas.
// Then p = (gamma - 1) rho u, and `push` = D p V / sum F r^2, in which the terms from the gradient of h
// (Springel and Hernquist 2002) and the kernel's constants are all contained.
#define ITERATES_SMOOTHING gas_density
enum { GAS_COUNT, GAS_MOMENT, GAS_WALL_COUNT, GAS_WALL_MOMENT, SMOOTHING_TRIAL, gas_density_sums };
enum { MOST_SMOOTHING_ROUNDS = 30 };

SPH_INLINE void add_crowd(const pair *p, const own_lanes *a, lanes *sum, const sph_constants *k) {
    sum[0] += p->share * kernel_w(p->distance * SHARPNESS(a), k);
    sum[1] = MAD(p->share * p->own_factor, p->distance_squared, sum[1]);
}

PAIR(gas_density, fluid) {
    add_crowd(p, a, sum + GAS_COUNT, k);
}

PAIR(gas_density, wall) {
    add_crowd(p, a, sum + GAS_WALL_COUNT, k);
}

// These take lanes or one particle. The fullness is 1 at the solution.
#define GAS_TOTAL(first, sharpness) (sum[first] + PER_VOLUME(sharpness) * sum[(first) + GAS_WALL_COUNT])
#define GAS_FULLNESS(sharpness) (k->weight_scale * GAS_TOTAL(GAS_COUNT, sharpness))
// One step of Newton's method, of at most a fifth.
#define GAS_GROWTH(sharpness)                                                                                \
    clamp((1 - GAS_FULLNESS(sharpness)) /                                                                    \
              fmax(k->gradient_scale * (sharpness) * (sharpness)*GAS_TOTAL(GAS_MOMENT, sharpness) -          \
                       DIMENSIONS * k->weight_scale * PER_VOLUME(sharpness) * sum[GAS_WALL_COUNT],           \
                   REAL(0.01)),                                                                              \
          REAL(-0.2), REAL(0.2))

// Whether any particle needs another round. One that is done stays as it is, whatever the others do.
SPH_INLINE bool improve_smoothing(own_lanes *a, const lanes *sum, const sph_constants *k) {
    const lanes length = a->smoothing_length, sharpness = k->smoothing_length / length;
    const lanes growth = GAS_GROWTH(sharpness);
    const lanes next = clamp(MAD(length, growth, length), k->narrowest_smoothing, k->widest_smoothing);
    a->smoothing_length = fabs(growth) > REAL(1e-3) ? next : length;
    return ANY_LANE(a->smoothing_length != length);
}

FINISH(gas_density) {
    const real trial = sum[SMOOTHING_TRIAL], sharpness = k->smoothing_length / trial;
    const real growth = clamp(GAS_GROWTH(sharpness), REAL(-1e-3), REAL(1e-3));
    a->halo.smoothing_length = clamp(fma(trial, growth, trial), k->narrowest_smoothing, k->widest_smoothing);
    const real crowding = GAS_FULLNESS(sharpness) * PER_VOLUME(sharpness),
               moment = GAS_TOTAL(GAS_MOMENT, sharpness);
    const real heat = (k->adiabatic_index - 1) * fmax(a->halo.thermal_energy, REAL(0.0));
    a->halo.density = a->halo.rest_density * crowding;
    a->halo.pressure = heat * a->halo.density;
    a->halo.sound_speed = sqrt(k->adiabatic_index * heat);
    // A particle with hardly any neighbour left fades out.
    a->halo.push = DIMENSIONS * heat * a->halo.rest_density /
                   fmax(moment, REAL(0.1) / (k->gradient_scale * sharpness * sharpness));
}
