// The pairs with a source from the set SET. The host repeats this file for each set.

// The volume in lattice cells, over the reference density. On NVIDIA even a product with 1 costs time.
SPH_INLINE real SPH_JOIN(volume_of_, SET)(const TRAIT(SET, halo) * b, const sph_constants *k) {
#if HAS(SET, density) && HAS(SET, mass)
    return QUICK_INVERSE(b->density) * (b->mass * k->inverse_cell_mass);
#else
#if !HAS(SET, density)
    const real volume = k->inverse_rest_density;
#elif HAS(SET, rest_density)
    const real volume = QUICK_INVERSE(b->density) * (b->rest_density * k->inverse_rest_density);
#else
    const real volume = QUICK_INVERSE(b->density);
#endif
    return TRAIT(SET, is_resized) ? volume * PER_VOLUME(TRAIT(SET, size)) : volume;
#endif
}

// For a destination that has no variable kernel of its own. Two fixed kernels use their mean width.
SPH_INLINE pair SPH_JOIN(pair_with_, SET)(const pair_origin *a, const TRAIT(SET, halo) * b,
                                          const sph_constants *k) {
    const real volume = SPH_JOIN(volume_of_, SET)(b, k);
    pair p = BEGIN_PAIR(a, b->position, k);
#if TRAIT(SET, variable_h)
    p.other_factor = add_kernel(&p, SHARPNESS(b), volume, k);
#elif TRAIT(SET, is_resized) || TRAIT(OWN, is_resized)
    add_kernel(&p, 2 / (TRAIT(SET, size) + TRAIT(OWN, size)), volume, k);
#else
    p.w = kernel_w(p.distance, k);
    p.weight = p.w * volume;
    p.gradient_factor = kernel_gradient_factor(p.distance, k) * volume;
    p.cell_factor = kernel_gradient_factor(p.distance, k) * k->inverse_rest_density;
#endif
    return p;
}

// For one that has. Two variable kernels use their mean.
SPH_INLINE pair SPH_JOIN(variable_pair_with_, SET)(const pair_origin *a, lanes sharpness,
                                                   const TRAIT(SET, halo) * b, const sph_constants *k) {
    const real volume = SPH_JOIN(volume_of_, SET)(b, k);
    pair p = BEGIN_PAIR(a, b->position, k);
#if TRAIT(SET, variable_h)
    p.own_factor = add_kernel(&p, sharpness, REAL(0.5) * volume, k);
    p.other_factor = add_kernel(&p, SHARPNESS(b), REAL(0.5) * volume, k);
    p.w *= REAL(0.5);
#else
    p.own_factor = add_kernel(&p, sharpness, volume, k);
#endif
    return p;
}

// In a set with facets a source may fill only a share of its cell. Beyond a thin wall it is hidden, and a
// ghost of that wall's body shows in its place, so all space counts once. As a destination, a ghost sees only
// what its body hides; `ghost_of` is that body, or negative.
SPH_INLINE void SPH_JOIN(weigh_, SET)(pair *p, const lanes *screens, lanes ghost_of,
                                      const TRAIT(SET, halo) * b, const sph_constants *k) {
#if HAS(SET, ghost_cell) && HAS(OWN, screens)
    const screening screened = screen_pair(p, screens, ghost_of, b->screens, BODY_NUMBER(b->surface), k);
    scale_pair(p, MAD(screened.by_source, b->ghost_cell, (1 - screened.hidden) * CELL_SHARE(b)));
#elif HAS(SET, screens) && HAS(OWN, screens)
    const screening screened = screen_pair(p, screens, ghost_of, b->screens, -1, k);
    scale_pair(p, ghost_of < (lanes)0 ? 1 - screened.hidden : screened.by_destination);
#elif HAS(SET, facet_area)
    scale_pair(p, (lanes)CELL_SHARE(b));
#endif
}
