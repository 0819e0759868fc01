// How far a facet at the end of a sheet lies at a free rim, where it meets no other wall. That is negative at
// the tip of a fold, where another layer lies behind. Also finds how far any wall particle is buried in
// solids.
#define SEES_THROUGH_WALLS
enum { RIM_SOLID, RIM_NEARNESS, RIM_FOLDED, find_rims_sums };

PAIR(find_rims, wall) {
    sum[RIM_SOLID] = MAD(kernel_w(p->distance, k), CELL_SHARE(b), sum[RIM_SOLID]);
    if ((b->surface & (SURFACE_OF_BODY | SURFACE_FACET)) == SURFACE_OF_BODY ||
        !ANY_LANE(BITS_OF(a, SURFACE_AT_END) > (lanes)0))
        return;
    const facet_view view = view_facet(p, b->facet_area, k);
    lanes square = 0, likeness = 0, rise = 0;
    FOR_AXES (axis) {
        square = MAD(a->facet_area[axis], a->facet_area[axis], square);
        likeness = MAD(a->facet_area[axis], view.normal[axis], likeness);
        rise = MAD(a->facet_area[axis], -k->inverse_spacing * p->separation[axis], rise);
    }
    const lanes area = QUICK_ROOT(square),
                gap = b->surface & SURFACE_FACET
                          ? QUICK_ROOT(MAD(view.height, view.height, squared(beyond_disc(&view))))
                          : MAD(p->distance, k->inverse_spacing, REAL(-0.6));
    // Behind the facet lie its own back and edge, so of its own body only a sheet that turns away counts
    // there.
    const lanes least_likeness =
        rise > REAL(0.1) * area ? -2 * area : (b->surface & SURFACE_THIN ? REAL(-0.02) : 2) * area;
    const lanes nearness = (BITS_OF(a, SURFACE_BODY) != (lanes)(b->surface & SURFACE_BODY) ||
                            (likeness > least_likeness && likeness < REAL(0.3) * area)) &&
                                   p->distance * k->inverse_support < (lanes)1
                               ? REAL(1.5) - gap
                               : (lanes)0;
    sum[RIM_FOLDED] += likeness > REAL(0.3) * area && rise < REAL(-0.05) * area &&
                               view.height > (lanes)REAL(0.05) &&
                               p->distance * k->inverse_spacing < (lanes)REAL(1.9) &&
                               p->distance * k->inverse_support < (lanes)1
                           ? (lanes)1
                           : (lanes)0;
    sum[RIM_NEARNESS] = nearness > sum[RIM_NEARNESS] ? nearness : sum[RIM_NEARNESS];
}

FINISH(find_rims) {
    a->locals.burial = ramp(KERNEL_SUM(sum[RIM_SOLID]), REAL(0.4), REAL(0.6));
    a->halo.free_rim = a->halo.surface & SURFACE_AT_END ? 1 - ramp(sum[RIM_NEARNESS], 0, REAL(0.6)) : 0;
    a->halo.free_rim *= sum[RIM_FOLDED] > 0 ? -1 : 1;
}
