// Moves particles from crowded to sparse places (after Lind et al. 2012); docs/sph-method.md has the
// equations. The crowding is what would turn a uniform pressure into a force. It is blind to a lattice that
// is strained evenly, so in a flow particles also part from neighbours that are nearer than a spacing.
enum {
    SHIFT_PARTING = 0,
    SHIFT_CROWDING = DIMENSIONS,
    SHIFT_FULLNESS = 2 * DIMENSIONS,
    SHIFT_AGITATION,
    SHIFT_OVERLAP,
    SHIFT_W,
    SHIFT_EXPOSURE, // to a free surface alone
    shifting_sums = SHIFT_EXPOSURE + HAS_INTERFACES
};

SPH_INLINE void add_shift(const pair *p, lanes parts, lanes *sum, const sph_constants *k) {
    const lanes overlap = parts * positive_part(k->spacing - p->distance);
    add_along(p, overlap * QUICK_INVERSE(p->distance + REAL(1e-3) * k->spacing), sum + SHIFT_PARTING);
#if IS_CORRECTED
    sum[SHIFT_OVERLAP] = MAD(overlap * p->distance, p->cell_factor, sum[SHIFT_OVERLAP]);
    sum[SHIFT_W] += p->w;
#else
    add_along(p, p->gradient_factor, sum + SHIFT_CROWDING);
    sum[SHIFT_FULLNESS] = MAD(p->gradient_factor, p->distance_squared, sum[SHIFT_FULLNESS]);
#endif
}

PAIR(shifting, fluid) {
    add_shift(p, p->share, sum, k);
    sum[SHIFT_AGITATION] =
        MAD(PAIR_FACTOR(p), squared(approach(p, a->velocity, b->velocity)), sum[SHIFT_AGITATION]);
#if IS_CORRECTED
    sum[SHIFT_FULLNESS] = MAD(p->w, EXPOSURE_TO(a, b), sum[SHIFT_FULLNESS]);
#endif
#if HAS(fluid, phase)
    sum[SHIFT_EXPOSURE] = MAD(p->w, b->surface_exposure, sum[SHIFT_EXPOSURE]);
#endif
}

// The parts of a body lie at any depth, so particles part from its facets instead.
PAIR(shifting, wall) {
    add_shift(p, b->surface & SURFACE_OF_BODY ? (lanes)0 : p->share, sum, k);
#if HAS(wall, facet_area)
    if (b->surface & SURFACE_FACET)
        add_push_of(p, b->facet_area, b->surface, (lanes)REAL(0.45), k->spacing, sum + SHIFT_PARTING, k);
#endif
}

// Beside a free surface the crowding points out of the liquid. Its size says how much of the kernel a flat
// surface cuts off, and so whether the rest is too dense or too loose. Gives the share of it that mends that.
SPH_INLINE real mending_share(real crowding, real kernel_sum) {
    const real excess = kernel_sum + crowding * (REAL(0.12) + REAL(0.5) * crowding) - 1;
    return REAL(0.3) * excess * QUICK_INVERSE(crowding + REAL(0.1));
}

FINISH(shifting) {
    const real sound = OWN_SOUND_SPEED(&a->halo), h = k->stiff_length;
    const real mach = QUICK_ROOT(k->gradient_scale * sum[SHIFT_AGITATION]) * QUICK_INVERSE(sound);
    real crowding[DIMENSIONS], shift[DIMENSIONS];
#if IS_CORRECTED
    FOR_AXES (axis)
        crowding[axis] = h * a->locals.local_crowding[axis];
    // Shifting would take energy from a gentle surface, and spin up spray. A rough surface is mended, and in
    // a jet particles part.
    const real depth = immersion(a->halo.surface_exposure, sum[SHIFT_FULLNESS], k),
               kernel_sum = KERNEL_SUM(sum[SHIFT_W]);
    const real bulk = ramp(kernel_sum, REAL(0.5), REAL(0.65)),
               jet = bulk * ramp(mach, REAL(0.02), REAL(0.04));
    const real rough =
        bulk * WITH_CAPILLARITY(ramp(mach, REAL(0.0025), REAL(0.0075)), 1 - k->confinement) - jet;
    const real mending = mending_share(QUICK_ROOT(length_squared(crowding)), kernel_sum);
#if HAS(fluid, phase)
    // Without any, voids open along a tense interface. With all of it the two sides would mesh like gears.
    const real buried = immersion(a->halo.surface_exposure, sum[SHIFT_EXPOSURE], k),
               share = depth + REAL(0.1) * (buried - depth) + (1 - buried) * rough * mending;
#else
    const real share = depth + (1 - depth) * rough * mending;
#endif
#else
    FOR_AXES (axis)
        crowding[axis] = h * k->gradient_scale * sum[SHIFT_CROWDING + axis];
    const real fullness = k->gradient_scale * sum[SHIFT_FULLNESS] / DIMENSIONS;
    const real depth = larger(ramp(fullness, REAL(0.93), REAL(0.98)), k->confinement), jet = 0, share = depth;
#endif
    const real parting = larger(depth * ramp(mach, 0, REAL(0.02)), jet) / (2 * k->spacing);
    FOR_AXES (axis)
        shift[axis] = fma(share, crowding[axis], parting * sum[SHIFT_PARTING + axis]);
    // Without flow or pressure nothing needs it, and a lattice stays as it is.
    const real load = QUICK_ROOT(fabs(a->halo.pressure + k->pressure_offset) / REST_DENSITY(&a->halo));
    const real pace = BY_FLUIDITY(k->shifting, &a->halo) * smaller(sound, 100 * fma(mach, sound, load));
    // Shifting diffuses the particles' concentration, and has that limit on its step.
    const real speed =
        smaller(smaller(pace, h / (2 * k->step_size)),
                REAL(0.1) * sound * QUICK_INVERSE(QUICK_ROOT(length_squared(shift)) + REAL(1e-9)));
    FOR_AXES (axis)
        a->rate.position[axis] += speed * shift[axis];
#if IS_CORRECTED
    // Nothing returns a jet's density to the kernel's sum, so it must know of the parting.
    a->rate.density -=
        (1 - depth) * a->halo.density * speed * parting / 2 * k->gradient_scale * sum[SHIFT_OVERLAP];
#endif
}
