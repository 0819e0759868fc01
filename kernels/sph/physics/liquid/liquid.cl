// What all kernels know of a liquid.

// A liquid with surface tension clings to a wall. Its surface is never gentle, so what calms and mends a
// rough one acts at least as far as the capillary speed sets the sound speed.
#if HAS(fluid, surface_tension)
#define WITH_CAPILLARITY(value, scale) larger(value, (scale)*k->capillarity)
#define LESS_ADHESION(pressure) ((pressure)-k->adhesion)
#else
#define WITH_CAPILLARITY(value, scale) (value)
#define LESS_ADHESION(pressure) (pressure)
#endif

// What pushes: the pressure of the equation of state, and that of the acoustic damper.
#if HAS(fluid, kernel_correction)
#define IS_CORRECTED 1
#define AIR_PRESSURE(fields) LESS_ADHESION((fields)->air_pressure)
#define PUSHING_PRESSURE(fields) ((fields)->pressure + (fields)->damping_pressure)
// Air gets between a wall and a particle of the surface, so the wall gives back what suction that has.
#define AIRED_SUCTION(fields)                                                                                \
    ((fields)->surface_exposure * positive_part((lanes)(AIR_PRESSURE(fields) - PUSHING_PRESSURE(fields))))
#else
#define IS_CORRECTED 0
#define AIR_PRESSURE(fields) 0
#define PUSHING_PRESSURE(fields) (fields)->pressure
#endif

// A particle heeds the motion of a neighbour as far as that is heavy. This is the counterpart of the weights
// in momentum.cl, without which the pair would make energy. For a wall's pressure see wall_state.cl.
#if MIXES_DENSITIES
#define BY_INERTIA(value, a, b)                                                                              \
    ((value)*2 * (b)->rest_density * QUICK_INVERSE((a)->rest_density + (b)->rest_density))
#define MEAN_PRESSURE_OF(wall, fluid)                                                                        \
    MAD(MASS_SHARE(fluid), (wall)->pressure - (wall)->light_pressure, (wall)->light_pressure)
#else
#define BY_INERTIA(value, a, b) (value)
#define MEAN_PRESSURE_OF(wall, fluid) (wall)->pressure
#endif

// The corrected scheme gives each particle the volume of its lattice cell, so that a hydrostatic start is in
// balance. The others have its mass over its density.
#if IS_CORRECTED
#define PAIR_FACTOR(p) (p)->cell_factor
#define MASS_PER_VOLUME(fields) REST_DENSITY(fields)
#else
#define PAIR_FACTOR(p) (p)->gradient_factor
#define MASS_PER_VOLUME(fields) (fields)->density
#endif

// Where thin walls meet, one wall particle may serve ponds of different pressures, so there each fluid
// particle meets its own, carried to the wall. `sign` times the pair's separation leads to the wall.
#if HAS(wall, mirroring)
SPH_INLINE lanes mirrored_pressure(lanes mean, lanes carried, lanes air, lanes airing, lanes mirroring) {
    return MAD(mirroring, MAD(airing, positive_part(air - carried), carried) - mean, mean);
}
#define FELT_HEAD(p, wall, axis) ((wall)->felt_gravity[axis] * (p)->separation[axis])
#define WALL_PRESSURE(p, sign, wall, fluid)                                                                  \
    mirrored_pressure(MEAN_PRESSURE_OF(wall, fluid),                                                         \
                      MAD((sign)*MASS_PER_VOLUME(fluid),                                                     \
                          FELT_HEAD(p, wall, 0) + FELT_HEAD(p, wall, 1) +                                    \
                              (DIMENSIONS == 3 ? FELT_HEAD(p, wall, DIMENSIONS - 1) : (lanes)0),             \
                          PUSHING_PRESSURE(fluid)),                                                          \
                      AIR_PRESSURE(fluid), (wall)->wall_airing, (wall)->mirroring)
#else
#define WALL_PRESSURE(p, sign, wall, fluid) MEAN_PRESSURE_OF(wall, fluid)
#endif

// A wall that slides sweeps no volume, so only the motion of its body counts.
#if HAS(wall, motion)
#define APPROACH_TO_WALL(p, a, b) approach(p, (a)->velocity, (b)->motion)
#else
SPH_INLINE lanes approach_to_rest(const pair *p, const lanes *velocity) {
    lanes product = 0;
    FOR_AXES (axis)
        product = MAD(-velocity[axis], p->separation[axis], product);
    return product;
}
#define APPROACH_TO_WALL(p, a, b) approach_to_rest(p, (a)->velocity)
#endif

#define OWN_SOUND_SPEED(fields)                                                                              \
    (MIXES_DENSITIES ? k->sound_speed / sqrt((real)MASS_SHARE(fields)) : k->sound_speed)

// The residual viscosity lets liquids slide along a tense interface, or it would drag thick layers of both.
#if HAS(fluid, phase)
#define COUPLING(a, b) ((a)->phase == (b)->phase ? (lanes)1 : (a)->raggedness * (b)->raggedness)
#define HAS_INTERFACES 1
#else
#define HAS_INTERFACES 0
#endif

#if IS_CORRECTED
// A much lighter or heavier neighbour counts as one of a free surface, and so does any across a tense
// interface.
#if HAS(fluid, phase)
#define EXPOSURE_TO(a, b) ((a)->phase == (b)->phase ? (lanes)((b)->surface_exposure) : (lanes)1)
#elif MIXES_DENSITIES
#define EXPOSURE_TO(a, b) ((b)->surface_exposure + fabs(BY_INERTIA(1, a, b) - 1))
#else
#define EXPOSURE_TO(a, b) (b)->surface_exposure
#endif

// 1 for a particle whose kernel is full, and 0 near a free surface. The sum is of `w` times EXPOSURE_TO.
SPH_INLINE real immersion(real exposure, real exposed, const sph_constants *k) {
    return larger(1 - larger(exposure, KERNEL_SUM(exposed) * k->per_exposure), 0);
}
#endif

// The artificial viscosity of Monaghan 1992 as a pressure, for pairs that approach.
SPH_INLINE lanes viscous_pressure(const pair *p, lanes approach_rate, const sph_constants *k) {
    return positive_part(approach_rate) * k->artificial_viscosity *
           QUICK_INVERSE(p->distance_squared + REAL(0.01) * k->smoothing_length * k->smoothing_length);
}

// The dynamic viscosity of a fluid particle, with that of its eddies.
#if HAS(fluid, viscosity)
#define VARIES_VISCOSITY 1
#define VISCOSITY(fields) ((fields)->viscosity)
#else
#define VARIES_VISCOSITY 0
#define VISCOSITY(fields) k->dynamic_viscosity
#endif

// Diffusion and shifting would let a paste creep, so there they act only as far as it is sheared.
#if HAS(fluid, fluidity)
#define BY_FLUIDITY(value, fields) ((value) * (fields)->fluidity)
#else
#define BY_FLUIDITY(value, fields) (value)
#endif

// Where it is too weak to be resolved, the residual viscosity carries it between fluid particles at no cost.
#define FOLDS_VISCOSITY (IS_CORRECTED && !HAS(fluid, fitted_gradient) && !VARIES_VISCOSITY)

// What viscosity acts on: v_b - v_a, and the transposed gradient times x_b - x_a, which takes any rigid
// rotation out. The two gradients may be lanes or reals.
#if HAS(fluid, fitted_gradient)
#define TRANSPOSED_PART(p, first, second, axis, column)                                                      \
    (REAL(0.5) *                                                                                             \
     ((first)->fitted_gradient[(column)*DIMENSIONS + (axis)] +                                               \
      (second)->fitted_gradient[(column)*DIMENSIONS + (axis)]) *                                             \
     (p)->separation[column])
#define TRANSPOSED(p, first, second, axis)                                                                   \
    (TRANSPOSED_PART(p, first, second, axis, 0) + TRANSPOSED_PART(p, first, second, axis, 1) +               \
     (DIMENSIONS == 3 ? TRANSPOSED_PART(p, first, second, axis, DIMENSIONS - 1) : (lanes)0))
#else
#define TRANSPOSED(p, first, second, axis) 0
#endif
#define STRAINING(p, a, b, first, second, axis)                                                              \
    ((b)->velocity[axis] - (a)->velocity[axis] - TRANSPOSED(p, first, second, axis))

#define fluid_is_checked 1
SPH_INLINE uint check_fluid(const fluid_halo *a, real speed_squared, const sph_constants *k) {
    const real density = a->density / MASS_SHARE(a);
    if (!isfinite(density))
        return FAULT_NOT_FINITE;
    if (speed_squared > k->highest_speed * k->highest_speed)
        return FAULT_SPEED;
    return density < REAL(0.2) * k->rest_density || density > 2 * k->rest_density ? FAULT_DENSITY : 0;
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
