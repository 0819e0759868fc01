// A step as two passes over one set of arrays: H, then E.

#define IN_PLACE_PARAMETERS                                                                                  \
    EACH_FIELD(WRITTEN, E, ), EACH_FIELD(WRITTEN, H, ), EACH_AUXILIARY(WRITTEN, E, ),                        \
        EACH_AUXILIARY(WRITTEN, H, ), MEDIUM_PARAMETERS, POLE_PARAMETERS(WRITTEN)

INLINE void advance_magnetic(const grid *g, global lanes *x, global lanes *y, global lanes *z, site at) {
    store(MAGNETIC_FIELD, x, y, z, at, new_magnetic(g, at));
}

INLINE void advance_electric(const grid *g, global lanes *x, global lanes *y, global lanes *z, site at) {
    const uint unit = first_unit_at(g, at);
    fetch_states(g, unit);
    const stencil h = stored_stencil(g, at);
    store(ELECTRIC, x, y, z, at, polarised(g, at, unit, new_electric(g, at, &h)));
}

kernel void update_magnetic(IN_PLACE_PARAMETERS, box sites) {
    const grid g = GRID(E, H, pole);
    OWN_ROW(j, k, sites);
    FOR_OWN_SITES(i, sites) {
        advance_magnetic(&g, Hx, Hy, Hz, site_at(&g, i, j, k));
    }
}

kernel void update_electric(IN_PLACE_PARAMETERS, box sites) {
    const grid g = GRID(E, H, pole);
    OWN_ROW(j, k, sites);
    FOR_OWN_SITES(i, sites) {
        advance_electric(&g, Ex, Ey, Ez, site_at(&g, i, j, k));
    }
}
