// Finds the way out from the thin walls near a particle; see `screening` in kernels/sph/lattice/smoothing.cl.
// A sheet ends only at a free rim. It goes on round a bend, and into a solid that it stands on, or that would
// carry pressure from one side to the other. Where the ghosts of two solids overlap, each counts as far as
// its own facets are the near ones.
enum {
    NEAR_SIDE = 0,
    WIDE_SIDE = SIDE_SUMS,
    SIDE_NORMALS = 2 * SIDE_SUMS, // the sum of n n
    SIDE_SOLID = SIDE_NORMALS + DIMENSIONS * DIMENSIONS,
    SIDE_OTHER_SOLID,
    SIDE_OWN_WEIGHT,
    screen_side_sums
};

PAIR(screen_side, wall) {
    const lanes solid = kernel_w(p->distance, k) * CELL_SHARE(b);
    sum[SIDE_SOLID] += solid;
#if HAS(OWN, ghost_share)
    const lanes is_own =
        BITS_OF(a, SURFACE_GROUP) == (lanes)(b->surface & SURFACE_GROUP) ? (lanes)1 : (lanes)0;
    sum[SIDE_OTHER_SOLID] = MAD(1 - is_own, solid, sum[SIDE_OTHER_SOLID]);
#endif
    if (!(b->surface & SURFACE_THIN))
        return;
    add_to_side(p, b->facet_area, SIDE_REACH, sum + NEAR_SIDE, k);
    const lanes weight = add_to_side(p, b->facet_area, 2 * SIDE_REACH, sum + WIDE_SIDE, k);
    real normal[DIMENSIONS];
    split_facet(b->facet_area, normal);
    FOR_EACH (entry, DIMENSIONS * DIMENSIONS)
        sum[SIDE_NORMALS + entry] =
            MAD(weight, normal[entry / DIMENSIONS] * normal[entry % DIMENSIONS], sum[SIDE_NORMALS + entry]);
#if HAS(OWN, ghost_share)
    sum[SIDE_OWN_WEIGHT] = MAD(is_own, weight, sum[SIDE_OWN_WEIGHT]);
#endif
}

FINISH(screen_side) {
    const real solid = KERNEL_SUM(sum[SIDE_SOLID]), cover = side_cover(sum + NEAR_SIDE, solid),
               per_weight = 1 / (sum[WIDE_SIDE + SIDE_WEIGHT] + REAL(1e-20));
    real bend = 1, beyond[DIMENSIONS];
    FOR_EACH (entry, DIMENSIONS * DIMENSIONS)
        bend -= sum[SIDE_NORMALS + entry] * per_weight * (sum[SIDE_NORMALS + entry] * per_weight);
    find_side(sum + NEAR_SIDE, cover, a->halo.screen_side);
    find_side(sum + WIDE_SIDE,
              (1 - cover) * larger(ramp(solid, REAL(0.4), REAL(0.55)), ramp(bend, REAL(0.04), REAL(0.12))),
              beyond);
    FOR_AXES (axis)
        a->halo.screen_side[axis] += beyond[axis];
#if HAS(OWN, ghost_share)
    a->halo.ghost_share = a->locals.ghost_cell * sum[SIDE_OWN_WEIGHT] * per_weight;
    // A ghost that has moved into another solid stands for that, so its load is not its body's.
    a->locals.ghost_bearing =
        a->halo.ghost_share * (1 - ramp(KERNEL_SUM(sum[SIDE_OTHER_SOLID]), REAL(0.35), REAL(0.65)));
    if (a->halo.surface & SURFACE_THIN)
        split_facet(a->halo.facet_area, a->halo.screen_side);
#endif
}
