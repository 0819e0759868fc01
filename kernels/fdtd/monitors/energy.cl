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

kernel void sum_energy(EACH_FIELD(READ, E, ), EACH_FIELD(READ, H, ), MEDIUM_PARAMETERS, box sites,
                       global const real *restrict weights, real coupling, global ulong *sums, uint row) {
    // With zeros written out for the CPML auxiliary fields, Mesa 22 gets invalid SPIR-V and crashes.
    const grid g = {.fields = {{Ex, Ey, Ez}, {Hx, Hy, Hz}},
                    .profiles = profiles,
                    .blocks = blocks,
                    .coefficients = coefficients,
                    .shape = layout};
    exact_sum sum;
    exact_sum_clear(&sum);
    for (int k = sites.first[2] + (int)get_global_id(2); k < sites.end[2]; k += (int)get_global_size(2))
        for (int j = sites.first[1] + (int)get_global_id(1); j < sites.end[1]; j += (int)get_global_size(1))
            for (int i = sites.first[0] + (int)get_global_id(0); i < sites.end[0];
                 i += (int)get_global_size(0)) {
                const site at = site_at(&g, i, j, k);
                const stencil h = stored_stencil(&g, at);
                const lanes energy = energy_of(&g, weights, 0, at, &h, coupling) +
                                     energy_of(&g, weights, 1, at, &h, coupling) +
                                     energy_of(&g, weights, 2, at, &h, coupling);
                add_four(&sum, energy.s0123);
#if LANES >= 8
                add_four(&sum, energy.s4567);
#endif
#if LANES == 16
                add_four(&sum, energy.s89ab);
                add_four(&sum, energy.scdef);
#endif
            }
    exact_sum_commit(sums + row * EXACT_SUM_WORDS, &sum);
}

// The share of a listed point's cell that counts. `starts` has the first weight along each axis, and then the
// distance to those between the nodes.
INLINE real share_at(global const real *weights, int4 starts, long4 strides, long origin, ulong address) {
    const uint component = (uint)address & 7;
    const long cell = (long)(address >> 5) - origin, in_plane = DIMENSIONS == 3 ? cell % strides.z : cell;
    const real across = weights[starts.x + (component == 0 ? starts.w : 0) + in_plane % strides.y] *
                        weights[starts.y + (component == 1 ? starts.w : 0) + in_plane / strides.y];
    return DIMENSIONS == 3 ? across * weights[starts.z + (component == 2 ? starts.w : 0) + cell / strides.z]
                           : across;
}

// Heads what one `point` of a material term holds, in the units of sum_energy. It becomes the kernel NAME.
#define TERM_ENERGY(NAME)                                                                                    \
    INLINE real NAME##_at(FIELD_PARAMETERS, const term_points *points, size_t point, real coupling);         \
    kernel void NAME(FIELD_PARAMETERS, TERM_PARAMETERS(), uint count, global const real *cell_shares,        \
                     int4 share_starts, long4 strides, long origin, real coupling, global ulong *sums,       \
                     uint row) {                                                                             \
        const term_points points = TERM_POINTS();                                                            \
        exact_sum sum;                                                                                       \
        exact_sum_clear(&sum);                                                                               \
        for (size_t point = get_global_id(0); point < count; point += get_global_size(0)) {                  \
            const real share = share_at(cell_shares, share_starts, strides, origin, addresses[point]);       \
            if (share > 0)                                                                                   \
                exact_sum_add(&sum, NAME##_at(FIELD_ARGUMENTS, &points, point, coupling) * share);           \
        }                                                                                                    \
        exact_sum_commit(sums + row * EXACT_SUM_WORDS, &sum);                                                \
    }                                                                                                        \
    INLINE real NAME##_at(FIELD_PARAMETERS, const term_points *points, size_t point, real coupling)
