// A wall particle's pressure, and its velocity for viscosity, from the fluid (after Adami, Hu and Adams
// 2012):
//   p_w = sum (p_f + rho_f (g - a_w) . (x_w - x_f)) W / sum W
// The velocity goes on in a straight line from the fluid's mean through the surface's.
// Where an interface meets the wall, a heavy fluid's weight would blow a light one away. The wall then has
// two pressures, with W times and W over the fluid's rest density.
enum { MEAN_LEVER = 0, MEAN_PRESSURE = DIMENSIONS, MEAN_WEIGHT, MEAN_SUMS };
enum {
    WALL_HEAVY = 0,
    WALL_LIGHT = MEAN_SUMS,
    WALL_VELOCITY = 2 * MEAN_SUMS,
    WALL_LEVER = WALL_VELOCITY + DIMENSIONS,
    WALL_DRAGGING = WALL_LEVER + DIMENSIONS, // the velocity, weighted by the viscosity
    WALL_WEIGHT = WALL_DRAGGING + DIMENSIONS,
    WALL_WEIGHT_BEFORE,
    WALL_EXPOSURE,
    WALL_AIR_PRESSURE,
    WALL_VISCOSITY,
    WALL_OWN_VISCOSITY,
    WALL_DENSITY,
    WALL_SCREENED, // the screens of the fluid, counted and added as vectors
    WALL_SCREENS,
    wall_state_sums = WALL_SCREENS + DIMENSIONS
};

SPH_INLINE void add_to_mean(const pair *p, lanes weight, real pressure, real density, lanes *sum) {
    add_along(p, weight * density, sum + MEAN_LEVER);
    sum[MEAN_PRESSURE] = MAD(weight, pressure, sum[MEAN_PRESSURE]);
    sum[MEAN_WEIGHT] += weight;
}

PAIR(wall_state, fluid) {
    add_to_mean(p, BY_MASS_SHARE(p->w, b), PUSHING_PRESSURE(b), MASS_PER_VOLUME(b), sum + WALL_HEAVY);
    if (MIXES_DENSITIES)
        add_to_mean(p, p->w / MASS_SHARE(b), PUSHING_PRESSURE(b), MASS_PER_VOLUME(b), sum + WALL_LIGHT);
    FOR_AXES (axis)
        sum[WALL_VELOCITY + axis] = MAD(p->w, b->velocity[axis], sum[WALL_VELOCITY + axis]);
    add_along(p, p->w, sum + WALL_LEVER);
    sum[WALL_WEIGHT] += p->w;
#if HAS(wall, fluid_sum)
    lanes behind = 0;
    FOR_AXES (axis)
        behind = MAD(a->facet_area[axis], p->separation[axis], behind);
    sum[WALL_WEIGHT_BEFORE] += behind < (lanes)0 ? p->w : (lanes)0;
#endif
    sum[WALL_VISCOSITY] = MAD(p->w, VISCOSITY(b), sum[WALL_VISCOSITY]);
    FOR_AXES (axis)
        sum[WALL_DRAGGING + axis] = MAD(p->w, VISCOSITY(b) * b->velocity[axis], sum[WALL_DRAGGING + axis]);
    sum[WALL_DENSITY] = MAD(p->w, REST_DENSITY(b), sum[WALL_DENSITY]);
#if HAS(fluid, material_viscosity)
    sum[WALL_OWN_VISCOSITY] = MAD(p->w, b->material_viscosity, sum[WALL_OWN_VISCOSITY]);
#else
    sum[WALL_OWN_VISCOSITY] = sum[WALL_VISCOSITY];
#endif
#if HAS(wall, mirroring)
    FOR_SCREENS (screen)
        if (b->screens[screen + SCREEN_MARK] > 0) {
            lanes likeness = 0;
            FOR_AXES (axis)
                likeness = MAD(a->screens[axis], b->screens[screen + axis], likeness);
            const lanes weight = a->ghost_cell > (lanes)0 && likeness < (lanes)REAL(-0.6) ? (lanes)0 : p->w;
            sum[WALL_SCREENED] += weight;
            FOR_AXES (axis)
                sum[WALL_SCREENS + axis] = MAD(weight, b->screens[screen + axis], sum[WALL_SCREENS + axis]);
        }
#endif
#if IS_CORRECTED
    sum[WALL_EXPOSURE] = MAD(p->w, b->surface_exposure, sum[WALL_EXPOSURE]);
    sum[WALL_AIR_PRESSURE] = MAD(p->w, b->surface_exposure * b->air_pressure, sum[WALL_AIR_PRESSURE]);
#endif
}

// Air gets between a wall and fluid that pulls on it, unless that is sealed off.
SPH_INLINE real mean_pressure(const real *sum, const coordinate *position, const real *acceleration, real air,
                              real seal, const surroundings *around) {
    real pressure = sum[MEAN_PRESSURE] + along_gravity(position, sum + MEAN_LEVER, around);
    FOR_AXES (axis)
        pressure -= acceleration[axis] * sum[MEAN_LEVER + axis];
    pressure = sum[MEAN_WEIGHT] > REAL(1e-30) ? pressure / sum[MEAN_WEIGHT] : 0;
    return fma(1 - seal, larger(air - pressure, 0), pressure);
}

// The speed over the friction speed at this Reynolds number of the height: that of laminar flow, or of the
// log law on a smooth wall, u / u* = ln(y u* / nu) / 0.41 + 5.2.
SPH_INLINE real speed_in_wall_units(real reynolds) {
    real speed = 11;
    FOR_EACH (round, 4)
        speed = log(larger(reynolds / speed, 1)) / REAL(0.41) + REAL(5.2);
    return reynolds > 122 ? speed : QUICK_ROOT(reynolds);
}

FINISH(wall_state) {
    const real share = sum[WALL_WEIGHT] > REAL(1e-30) ? 1 / sum[WALL_WEIGHT] : 0;
#if HAS(wall, motion)
    const real *acceleration = a->locals.acceleration;
#else
    const real acceleration[DIMENSIONS] = {0};
#endif
    const real air = LESS_ADHESION(sum[WALL_AIR_PRESSURE] / (sum[WALL_EXPOSURE] + REAL(1e-30))),
               seal = IS_CORRECTED ? 1 - ramp(sum[WALL_EXPOSURE] * share, 0, REAL(0.05)) : k->confinement;
    a->halo.pressure = mean_pressure(sum + WALL_HEAVY, a->halo.position, acceleration, air, seal, around);
#if MIXES_DENSITIES
    a->halo.light_pressure =
        mean_pressure(sum + WALL_LIGHT, a->halo.position, acceleration, air, seal, around);
#endif
#if HAS(wall, mirroring)
    // Screens cancel where it sees fluid on both sides of a thin wall. A ghost leaves out the one that it
    // backs.
    const real parted = sum[WALL_SCREENED] - QUICK_ROOT(length_squared(sum + WALL_SCREENS));
    a->halo.mirroring = ramp(parted * share, REAL(0.003), REAL(0.02));
    a->halo.wall_airing = 1 - seal;
    gravity_at(a->halo.position, around, a->halo.felt_gravity);
    FOR_AXES (axis)
        a->halo.felt_gravity[axis] =
            (HYDROSTATIC_AXES >> axis & 1 ? a->halo.felt_gravity[axis] : 0) - acceleration[axis];
#endif
#if HAS(wall, fluid_sum)
    a->locals.fluid_sum = KERNEL_SUM(sum[WALL_WEIGHT_BEFORE]);
#endif
#if HAS_NO_SLIP
    real lever[DIMENSIONS], sliding[DIMENSIONS] = {0}, slip[DIMENSIONS];
    FOR_AXES (axis)
        lever[axis] = sum[WALL_LEVER + axis] * share;
    const mirror_line line = mirror_through_surface(a->halo.position, lever, a->locals.wall_depth, k);
    EXPRESSION_NAMES(line.surface, around);
    const uint solid = a->locals.solid;
    SET_SLIDING_VELOCITY
    FOR_AXES (axis) {
#if HAS(wall, motion)
        sliding[axis] += a->halo.motion[axis] + SWIRL(a->locals.wall_spin, line.to_surface, axis);
#endif
        slip[axis] = sliding[axis] - sum[WALL_VELOCITY + axis] * share;
    }
    // The gradient is scaled so that the fluid's viscosity gives the stress of the wall law.
    real steepening = 1;
#if HAS(wall, friction_speed)
    a->halo.friction_speed = 0;
    a->halo.friction_depth = a->locals.wall_depth;
#endif
    if (k->has_wall_law != 0 && sum[WALL_OWN_VISCOSITY] > 0) {
        const real speed = QUICK_ROOT(length_squared(slip)),
                   reynolds = speed * line.height * sum[WALL_DENSITY] / sum[WALL_OWN_VISCOSITY];
        const real units = speed_in_wall_units(reynolds + REAL(1e-6));
        steepening =
            (reynolds + REAL(1e-6)) / (units * units) * sum[WALL_OWN_VISCOSITY] / sum[WALL_VISCOSITY];
#if HAS(wall, friction_speed)
        a->halo.friction_speed = speed / units;
#endif
    }
    FOR_AXES (axis) {
        const real beside = VARIES_VISCOSITY && k->has_wall_law != 0 && sum[WALL_VISCOSITY] > REAL(1e-30)
                                ? sum[WALL_DRAGGING + axis] / sum[WALL_VISCOSITY]
                                : sum[WALL_VELOCITY + axis] * share;
        a->halo.velocity[axis] = fma(fma(steepening, line.ratio, steepening), slip[axis], beside);
    }
#endif
}
