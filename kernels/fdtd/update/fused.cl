// A whole step in one pass, from one set of arrays to another. Each work item works out again the new H of
// the sites before its own, from values that are in cache, so it needs no barrier. The compiler drops the
// components and lanes of those sites that Ampere's law does not read.

// The sites beside this one lie in the same layer, so their loads go out together.
INLINE void absorb_stencil(const grid *g, int axis, site at, stencil *h) {
    const int next = NEXT(axis), previous = PREVIOUS(axis);
    if (in_layer(g, axis, at)) {
        if (next < DIMENSIONS)
            absorb_magnetic(g, axis, site_before(g, at, next), false, &h->before[next]);
        if (previous < DIMENSIONS)
            absorb_magnetic(g, axis, site_before(g, at, previous), false, &h->before[previous]);
        absorb_magnetic(g, axis, at, true, &h->own);
    }
    if (in_layer(g, axis, site_before(g, at, axis)))
        absorb_magnetic(g, axis, site_before(g, at, axis), false, &h->before[axis]);
}

INLINE void fetch_layer(const grid *g, int axis, site at, int rows) {
    if (!in_layer(g, axis, at))
        return;
    const long offset = layer_offset(g, axis, at) + (axis == 1 ? 0 : rows * g->shape.layers[axis].row);
    FETCH(g->psi[MAGNETIC_FIELD][axis][0] + offset);
    FETCH(g->psi[MAGNETIC_FIELD][axis][1] + offset);
    FETCH(g->psi[ELECTRIC][axis][0] + offset);
    FETCH(g->psi[ELECTRIC][axis][1] + offset);
}

// A work item has too few registers to load all that it needs at once, and would wait for memory several
// times. So it asks for what the site `rows` further on will be the first to read.
INLINE void fetch_ahead(const grid *g, site at, int rows) {
    const long cell = at.cell + rows * g->shape.cells.row;
    FETCH(g->fields[ELECTRIC][0] + cell + g->shape.cells.plane);
    FETCH(g->fields[ELECTRIC][1] + cell + g->shape.cells.plane);
    FETCH(g->fields[ELECTRIC][2] + cell);
    FETCH(g->fields[MAGNETIC_FIELD][0] + cell);
    FETCH(g->fields[MAGNETIC_FIELD][1] + cell);
    FETCH(g->fields[MAGNETIC_FIELD][2] + cell);
    if (SLOT_SIZE > 0)
        FETCH(g->blocks + cell);
    if (POLES)
        FETCH(g->poles.first_units + cell);
    fetch_layer(g, 0, at, rows);
    fetch_layer(g, 1, at, rows);
    fetch_layer(g, 2, at, rows);
}

// `rows_ahead` is less than a plane.
kernel void update_fused(EACH_FIELD(READ, E, ), EACH_FIELD(READ, H, ), EACH_AUXILIARY(WRITTEN, E, ),
                         EACH_AUXILIARY(READ, H, ), EACH_FIELD(WRITTEN, E, new_),
                         EACH_FIELD(WRITTEN, H, new_), EACH_AUXILIARY(WRITTEN, H, new_), MEDIUM_PARAMETERS,
                         POLE_PARAMETERS(WRITTEN), box sites, int rows_ahead) {
    const grid g = GRID(E, new_H, pole);
    OWN_ROW(j, k, sites);
    FOR_OWN_SITES(i, sites) {
        const site at = site_at(&g, i, j, k);
        const uint unit = first_unit_at(&g, at);
        fetch_states(&g, unit);
        if (DIMENSIONS == 3)
            fetch_ahead(&g, at, k + 2 < sites.end[2] ? rows_ahead : 0);
        stencil h = {plain_magnetic(&g, at),
                     {plain_magnetic(&g, site_before(&g, at, 0)), plain_magnetic(&g, site_before(&g, at, 1)),
                      plain_magnetic(&g, DIMENSIONS == 3 ? site_before(&g, at, 2) : at)}};
        absorb_stencil(&g, 0, at, &h);
        absorb_stencil(&g, 1, at, &h);
        absorb_stencil(&g, 2, at, &h);
        const triple e = new_electric(&g, at, &h);
        store(MAGNETIC_FIELD, new_Hx, new_Hy, new_Hz, at, h.own);
        store(ELECTRIC, new_Ex, new_Ey, new_Ez, at, polarised(&g, at, unit, e));
    }
}
