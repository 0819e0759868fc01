// Twice the energy in the fields and the material terms, per cell volume and permittivity of vacuum.

// `weights` holds, along each axis, the share of a cell that counts: for values on the nodes, then between
// them.
INLINE lanes share_along(const grid *g, global const real *weights, int field, int component, int axis,
                         site at) {
    if (axis >= DIMENSIONS)
        return (lanes)(1);
    const bool between = (component == axis) == (field == ELECTRIC);
    weights += between * g->shape.profile_length + g->shape.profile_start[axis];
    return axis == 0 ? ((global const lanes *)weights)[at.i] : (lanes)(weights[INDEX(at, axis)]);
}

INLINE lanes share_of(const grid *g, global const real *weights, int field, int component, site at) {
    return share_along(g, weights, field, component, 0, at) *
           share_along(g, weights, field, component, 1, at) *
           share_along(g, weights, field, component, 2, at);
}

// With `coupling` 1 this is eps E(n) E(n - 1) + mu H(n - 1/2)^2, which the leapfrog conserves. With 0 it is
// the sum of the squares, which shows growth.
INLINE lanes energy_of(const grid *g, global const real *weights, int component, site at, const stencil *h,
                       real coupling) {
    lanes sum = 0;
    if (HOLDS(ELECTRIC, component)) {
        const int next = NEXT(component), previous = PREVIOUS(component);
        const lanes e = value_of(g, ELECTRIC, component, at),
                    weight = curl_weight(g, ELECTRIC, component, at);
        // A perfect conductor has no weight, and no field.
        const lanes permittivity =
            (1 + old_weight(g, ELECTRIC, component, at)) / fmax(2 * weight, REAL(1e-30));
        const lanes change = curl(g, ELECTRIC, component, at, stencil_difference(h, previous, next),
                                  stencil_difference(h, next, previous));
        sum = share_of(g, weights, ELECTRIC, component, at) * e * (permittivity * e - coupling * change);
    }
    if (HOLDS(MAGNETIC_FIELD, component)) {
        const lanes own = ALONG(h->own, component);
        sum -= share_of(g, weights, MAGNETIC_FIELD, component, at) * own * own /
               curl_weight(g, MAGNETIC_FIELD, component, at);
    }
    return sum;
}

// Each term is four cells that begin at a multiple of four in the whole grid, whatever the lanes and the
// cuts.
void add_four(exact_sum *sum, real4 values) {
    const real term = (values.x + values.y) + (values.z + values.w);
    if (term != 0)
        exact_sum_add(sum, term);
}

INLINE void add_vector(exact_sum *sum, lanes values) {
    add_four(sum, values.s0123);
#if LANES >= 8
    add_four(sum, values.s4567);
#endif
#if LANES == 16
    add_four(sum, values.s89ab);
    add_four(sum, values.scdef);
#endif
}

// A material term's kernel for its energy takes these too.
#define ENERGY_PARAMETERS                                                                                    \
    box sites, global const real *restrict weights, real coupling, global ulong *sums, uint row
#define FOR_SHARED_SITES(i, j, k, sites)                                                                     \
    for (int k = (sites).first[2] + (int)get_global_id(2); k < (sites).end[2]; k += (int)get_global_size(2)) \
        for (int j = (sites).first[1] + (int)get_global_id(1); j < (sites).end[1];                           \
             j += (int)get_global_size(1))                                                                   \
            for (int i = (sites).first[0] + (int)get_global_id(0); i < (sites).end[0];                       \
                 i += (int)get_global_size(0))

kernel void sum_energy(EACH_FIELD(READ, E, ), EACH_FIELD(READ, H, ), MEDIUM_PARAMETERS, ENERGY_PARAMETERS) {
    // With zeros written out for the CPML auxiliary fields, Mesa 22 gets invalid SPIR-V and crashes.
    const grid g = {.fields = {{Ex, Ey, Ez}, {Hx, Hy, Hz}},
                    .profiles = profiles,
                    .blocks = blocks,
                    .coefficients = coefficients,
                    .shape = layout};
    exact_sum sum;
    exact_sum_clear(&sum);
    FOR_SHARED_SITES(i, j, k, sites) {
        const site at = site_at(&g, i, j, k);
        const stencil h = stored_stencil(&g, at);
        add_vector(&sum, energy_of(&g, weights, 0, at, &h, coupling) +
                             energy_of(&g, weights, 1, at, &h, coupling) +
                             energy_of(&g, weights, 2, at, &h, coupling));
    }
    exact_sum_commit(sums + row * EXACT_SUM_WORDS, &sum);
}
