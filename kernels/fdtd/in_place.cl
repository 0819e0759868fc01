// A step as two passes over one set of arrays: H, then E.

#define IN_PLACE_PARAMETERS                                                                                  \
    EACH_FIELD(WRITTEN, E, ), EACH_FIELD(WRITTEN, H, ), EACH_MEMORY(WRITTEN, E, ),                           \
        EACH_MEMORY(WRITTEN, H, ), MEDIUM_PARAMETERS

INLINE void advance_magnetic(const grid *g, global lanes *x, global lanes *y, global lanes *z, site at) {
    store(MAGNETIC_FIELD, x, y, z, at, new_magnetic(g, at));
}

INLINE void advance_electric(const grid *g, global lanes *x, global lanes *y, global lanes *z, site at) {
    const stencil h = stored_stencil(g, at);
    store(ELECTRIC, x, y, z, at, new_electric(g, at, &h));
}

// Every `stride`-th row (2-D) or plane (3-D) of the sites, counted from the first.
kernel void update_magnetic(IN_PLACE_PARAMETERS, box sites, int stride) {
    const grid g = GRID(H);
    const int j = sites.first[1] + (int)get_global_id(1) * (DIMENSIONS == 2 ? stride : 1);
    const int k = sites.first[2] + (int)get_global_id(2) * stride;
    if (j >= sites.end[1] || k >= sites.end[2])
        return;
    FOR_OWN_SITES(i, sites) {
        advance_magnetic(&g, Hx, Hy, Hz, site_at(&g, i, j, k));
    }
}

kernel void update_electric(IN_PLACE_PARAMETERS, box sites) {
    const grid g = GRID(H);
    OWN_ROW(j, k, sites);
    FOR_OWN_SITES(i, sites) {
        advance_electric(&g, Ex, Ey, Ez, site_at(&g, i, j, k));
    }
}

#if WHOLE_ROWS
// Both passes in one sweep, so that a CPU fetches each value once. In ascending order, H at a site needs only
// E that is still old, and E only H that is already new. A work item takes a slab of `thickness` planes (rows
// in 2-D), in strips of `strip` rows that stay in cache. update_magnetic has done the last plane of each slab
// that has another after it. E is advanced from `electric_first` on.
kernel void update_sweep(IN_PLACE_PARAMETERS, box sites, int4 electric_first, int thickness, int strip) {
    const grid g = GRID(H);
    const int outer = DIMENSIONS - 1;
    box slab = sites;
    slab.first[outer] += (int)get_global_id(0) * thickness;
    slab.end[outer] = min(slab.first[outer] + thickness, sites.end[outer]);
    const int seam = slab.end[outer] < sites.end[outer] ? slab.end[outer] - 1 : -1;
    for (int first_row = slab.first[1]; first_row < slab.end[1]; first_row += strip)
        for (int k = slab.first[2]; k < slab.end[2]; k++)
            for (int j = first_row; j < min(first_row + strip, slab.end[1]); j++) {
                const bool magnetic = (outer == 2 ? k : j) != seam;
                const bool electric = j >= electric_first.y && k >= electric_first.z;
                if (magnetic)
                    for (int i = slab.first[0]; i < slab.end[0]; i++)
                        advance_magnetic(&g, Hx, Hy, Hz, site_at(&g, i, j, k));
                if (electric)
                    for (int i = electric_first.x; i < slab.end[0]; i++)
                        advance_electric(&g, Ex, Ey, Ez, site_at(&g, i, j, k));
            }
}
#endif
