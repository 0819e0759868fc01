// The update of a Yee cell (Yee, IEEE Trans. Antennas Propag. 14, 1966, 302) with the convolutional PML of
// Roden and Gedney (Microwave Opt. Technol. Lett. 27, 2000, 334). Every update kernel is made of these
// functions, so all give the same bits.
//
// H is stored times the impedance of vacuum. A derivative is a difference times a factor from the axis's
// profile: c dt / spacing, or 0 or twice that at a wall, so that walls need no code.
//
// The host defines DIMENSIONS, the masks COMPONENTS and ABSORBING_AXES, and the flags DIELECTRIC, LOSSY,
// MAGNETIC and POLES. Arguments named `field`, `axis` and `component` are constants once the calls are
// inlined.

enum { ELECTRIC, MAGNETIC_FIELD };
enum { FACTOR, DECAY, GAIN, PROFILE_KINDS };

#define HOLDS(field, component) ((COMPONENTS >> (3 * (field) + (component)) & 1) != 0)
#define ABSORBS(axis) ((ABSORBING_AXES >> (axis)&1) != 0)
#define NEXT(axis) (((axis) + 1) % 3)
#define PREVIOUS(axis) (((axis) + 2) % 3)

// Tiles have no registers to spare for long offsets.
#ifdef TILE_ITEMS
typedef int offset_type;
#define PROFILE_STRIDE(g) PROFILE_LENGTH
#else
typedef long offset_type;
#define PROFILE_STRIDE(g) (g)->shape.profile_length
#endif

// Lengths and offsets count vectors. This matches wm_fdtd_strides.
typedef struct strides {
    long origin, row, plane;
} strides;

// This matches wm_fdtd_shape. Along an axis, the layers hold the sites below `low_end` and from `high_start`.
typedef struct shape {
    strides cells, layers[3];
    int low_end[3], high_start[3];
    int profile_start[3], profile_length;
    long zero;
} shape;

// A vector of cells, by its indices in the partition's arrays.
typedef struct site {
    int i, j, k;
    offset_type cell;
    uint block; // of coefficients
} site;

typedef struct triple {
    lanes x, y, z;
} triple;

// poles.cl explains these.
typedef struct pole_arrays {
    global const uint *first_units; // of each site; 0 if it has none
    global const uint *starts;      // of each block's poles
    global const uint *kinds;       // of each of those, as are the shares
    global const lanes *shares;
    global const real *recurrences;
    global const lanes *damped, *states;
    global lanes *new_states;
} pole_arrays;

// What a kernel reads and writes. An update in place has the same arrays on both sides.
typedef struct grid {
    global const lanes *fields[2][3];
    // By the axis of the derivative, then for the next and the previous component.
    global const lanes *psi[2][3][2];
    global lanes *new_psi[2][3][2];
    global const real *profiles;
    global const uint *blocks;
    global const lanes *coefficients;
    shape shape;
    pole_arrays poles;
} grid;

#define ALONG(values, axis) ((axis) == 0 ? (values).x : (axis) == 1 ? (values).y : (values).z)
#define INDEX(at, axis) ((axis) == 0 ? (at).i : (axis) == 1 ? (at).j : (at).k)

// Vectors of like cells share one block of coefficients: the weights of curl H, of the old E, and of curl E.
// The last are mostly 1 and then left out: with MAGNETIC, the lowest bit of a block's number says whether it
// has them, and the others give its first slot.
enum {
    ELECTRIC_SIZE = 3 * (DIELECTRIC + LOSSY),
    SLOT_SIZE = ELECTRIC_SIZE > 0 ? ELECTRIC_SIZE : 3 * MAGNETIC
};
#define SLOT_OF(at) ((at).block >> MAGNETIC)

INLINE uint block_at(const grid *g, offset_type cell) {
    return SLOT_SIZE > 0 ? g->blocks[cell] : 0;
}

INLINE offset_type offset_in(strides of, int i, int j, int k) {
    return (offset_type)of.origin + i + j * (offset_type)of.row + k * (offset_type)of.plane;
}

INLINE site site_at(const grid *g, int i, int j, int k) {
    const offset_type cell = offset_in(g->shape.cells, i, j, k);
    const site at = {i, j, k, cell, block_at(g, cell)};
    return at;
}

INLINE offset_type stride_along(const grid *g, int axis) {
    return axis == 0 ? 1 : axis == 1 ? g->shape.cells.row : g->shape.cells.plane;
}

INLINE site site_before(const grid *g, site at, int axis) {
    const offset_type cell = at.cell - stride_along(g, axis);
    const site before = {at.i - (axis == 0), at.j - (axis == 1), at.k - (axis == 2), cell, block_at(g, cell)};
    return before;
}

INLINE lanes profile(const grid *g, int field, int kind, int axis, site at) {
    global const real *values =
        g->profiles + (g->shape.profile_start[axis] + INDEX(at, axis) * (axis == 0 ? LANES : 1));
    values += (field * PROFILE_KINDS + kind) * PROFILE_STRIDE(g);
    return axis == 0 ? *(global const lanes *)values : (lanes)(*values);
}

INLINE lanes value_of(const grid *g, int field, int component, site at) {
    return HOLDS(field, component) ? g->fields[field][component][at.cell] : (lanes)(0);
}

INLINE triple values_of(const grid *g, int field, site at) {
    const triple values = {value_of(g, field, 0, at), value_of(g, field, 1, at), value_of(g, field, 2, at)};
    return values;
}

INLINE lanes coefficient(const grid *g, int entry, site at) {
    return g->coefficients[(ulong)SLOT_OF(at) * SLOT_SIZE + entry];
}

INLINE lanes curl_weight(const grid *g, int field, int component, site at) {
    if (field == ELECTRIC)
        return DIELECTRIC ? coefficient(g, component, at) : (lanes)(1);
    return MAGNETIC && at.block & 1 ? -coefficient(g, ELECTRIC_SIZE + component, at) : (lanes)(-1);
}

INLINE lanes old_weight(const grid *g, int field, int component, site at) {
    return LOSSY && field == ELECTRIC ? coefficient(g, 3 + component, at) : (lanes)(1);
}

INLINE lanes forward_difference(lanes own, lanes next, int axis) {
    return (axis == 0 ? AFTER(own, next) : next) - own;
}

INLINE lanes backward_difference(lanes own, lanes before, int axis) {
    return own - (axis == 0 ? BEFORE(own, before) : before);
}

// That of the old E.
INLINE lanes electric_difference(const grid *g, int component, int axis, site at) {
    if (!HOLDS(ELECTRIC, component) || axis >= DIMENSIONS)
        return (lanes)(0);
    global const lanes *values = g->fields[ELECTRIC][component] + at.cell;
    return forward_difference(values[0], values[stride_along(g, axis)], axis);
}

// The differences are along the next axis and along the previous one.
INLINE lanes curl(const grid *g, int field, int component, site at, lanes along_next, lanes along_previous) {
    const int next = NEXT(component), previous = PREVIOUS(component);
    if (previous >= DIMENSIONS)
        return profile(g, field, FACTOR, next, at) * along_next;
    const lanes taken = -profile(g, field, FACTOR, previous, at) * along_previous;
    return next >= DIMENSIONS ? taken : fma(profile(g, field, FACTOR, next, at), along_next, taken);
}

// The new value outside the absorbing layers.
INLINE lanes advanced(const grid *g, int field, int component, site at, lanes old, lanes along_next,
                      lanes along_previous) {
    if (!HOLDS(field, component))
        return (lanes)(0);
    return fma(curl_weight(g, field, component, at),
               curl(g, field, component, at, along_next, along_previous),
               old_weight(g, field, component, at) * old);
}

INLINE bool in_layer(const grid *g, int axis, site at) {
    // Site -1 is in neither layer.
    return ABSORBS(axis) && ((uint)INDEX(at, axis) < (uint)g->shape.low_end[axis] ||
                             INDEX(at, axis) >= g->shape.high_start[axis]);
}

INLINE offset_type layer_offset(const grid *g, int axis, site at) {
    const int gap = g->shape.high_start[axis] - g->shape.low_end[axis];
    const int skipped = INDEX(at, axis) >= g->shape.high_start[axis] ? gap : 0;
    return offset_in(g->shape.layers[axis], at.i - (axis == 0 ? skipped : 0),
                     at.j - (axis == 1 ? skipped : 0), at.k - (axis == 2 ? skipped : 0));
}

// Psi is the CPML auxiliary field of the layer across `axis`.
INLINE lanes advanced_psi(const grid *g, int field, int axis, site at, lanes psi, lanes difference) {
    return fma(profile(g, field, DECAY, axis, at), psi, profile(g, field, GAIN, axis, at) * difference);
}

INLINE lanes with_psi(const grid *g, int field, int component, int axis, site at, lanes value, lanes psi) {
    return fma(curl_weight(g, field, component, at), component == NEXT(axis) ? -psi : psi, value);
}

// Advances psi and adds it. Only a site's owner may `keep` it.
INLINE lanes absorbed(const grid *g, int field, int component, int axis, site at, lanes value,
                      lanes difference, bool keep) {
    if (!HOLDS(field, component))
        return value;
    const int which = component == NEXT(axis) ? 0 : 1;
    const long offset = layer_offset(g, axis, at);
    const lanes psi = advanced_psi(g, field, axis, at, g->psi[field][axis][which][offset], difference);
    if (keep)
        g->new_psi[field][axis][which][offset] = psi;
    return with_psi(g, field, component, axis, at, value, psi);
}

INLINE void set_along(triple *values, int axis, lanes value) {
    if (axis == 0)
        values->x = value;
    else if (axis == 1)
        values->y = value;
    else
        values->z = value;
}

// Faraday's law. A new H is plain_magnetic, then absorb_magnetic for each layer in the order x, y, z.

INLINE lanes plain_magnetic_component(const grid *g, int component, site at) {
    const int next = NEXT(component), previous = PREVIOUS(component);
    return advanced(g, MAGNETIC_FIELD, component, at, value_of(g, MAGNETIC_FIELD, component, at),
                    electric_difference(g, previous, next, at), electric_difference(g, next, previous, at));
}

INLINE triple plain_magnetic(const grid *g, site at) {
    const triple h = {plain_magnetic_component(g, 0, at), plain_magnetic_component(g, 1, at),
                      plain_magnetic_component(g, 2, at)};
    return h;
}

INLINE void absorb_magnetic_component(const grid *g, int component, int axis, site at, bool keep, triple *h) {
    // An offset that the compiler cannot see through makes it load E again, from cache. Otherwise every site
    // would keep its differences in registers for the few that lie in a layer.
    site again = at;
    again.cell += g->shape.zero;
    const lanes difference = electric_difference(g, 3 - component - axis, axis, again);
    set_along(h, component,
              absorbed(g, MAGNETIC_FIELD, component, axis, at, ALONG(*h, component), difference, keep));
}

INLINE void absorb_magnetic(const grid *g, int axis, site at, bool keep, triple *h) {
    absorb_magnetic_component(g, NEXT(axis), axis, at, keep, h);
    absorb_magnetic_component(g, PREVIOUS(axis), axis, at, keep, h);
}

INLINE triple new_magnetic(const grid *g, site at) {
    triple h = plain_magnetic(g, at);
    if (in_layer(g, 0, at))
        absorb_magnetic(g, 0, at, true, &h);
    if (in_layer(g, 1, at))
        absorb_magnetic(g, 1, at, true, &h);
    if (in_layer(g, 2, at))
        absorb_magnetic(g, 2, at, true, &h);
    return h;
}

// Ampere's law. It takes the new H at a site, and at the sites before it along each axis.

typedef struct stencil {
    triple own, before[3];
} stencil;

INLINE stencil stored_stencil(const grid *g, site at) {
    const stencil h = {values_of(g, MAGNETIC_FIELD, at),
                       {values_of(g, MAGNETIC_FIELD, site_before(g, at, 0)),
                        values_of(g, MAGNETIC_FIELD, site_before(g, at, 1)),
                        values_of(g, MAGNETIC_FIELD, DIMENSIONS == 3 ? site_before(g, at, 2) : at)}};
    return h;
}

INLINE lanes stencil_difference(const stencil *h, int component, int axis) {
    return backward_difference(ALONG(h->own, component), ALONG(h->before[axis], component), axis);
}

INLINE lanes plain_electric_component(const grid *g, int component, site at, const stencil *h) {
    const int next = NEXT(component), previous = PREVIOUS(component);
    return advanced(g, ELECTRIC, component, at, value_of(g, ELECTRIC, component, at),
                    stencil_difference(h, previous, next), stencil_difference(h, next, previous));
}

INLINE void absorb_electric(const grid *g, int axis, site at, const stencil *h, triple *e) {
    if (!in_layer(g, axis, at))
        return;
    const int next = NEXT(axis), previous = PREVIOUS(axis);
    set_along(
        e, next,
        absorbed(g, ELECTRIC, next, axis, at, ALONG(*e, next), stencil_difference(h, previous, axis), true));
    set_along(e, previous,
              absorbed(g, ELECTRIC, previous, axis, at, ALONG(*e, previous),
                       stencil_difference(h, next, axis), true));
}

INLINE triple new_electric(const grid *g, site at, const stencil *h) {
    triple e = {plain_electric_component(g, 0, at, h), plain_electric_component(g, 1, at, h),
                plain_electric_component(g, 2, at, h)};
    absorb_electric(g, 0, at, h, &e);
    absorb_electric(g, 1, at, h, &e);
    absorb_electric(g, 2, at, h, &e);
    return e;
}

INLINE void store(int field, global lanes *x, global lanes *y, global lanes *z, site at, triple values) {
    if (HOLDS(field, 0))
        stream_out(x + at.cell, values.x);
    if (HOLDS(field, 1))
        stream_out(y + at.cell, values.y);
    if (HOLDS(field, 2))
        stream_out(z + at.cell, values.z);
}

// The arrays of a grid as kernel parameters. Ey_x is the auxiliary field of Ey in the layers across x.
#define EACH_FIELD(DO, F, prefix) DO(prefix##F##x), DO(prefix##F##y), DO(prefix##F##z)
#define EACH_AUXILIARY(DO, F, prefix)                                                                        \
    DO(prefix##F##y_x), DO(prefix##F##z_x), DO(prefix##F##z_y), DO(prefix##F##x_y), DO(prefix##F##x_z),      \
        DO(prefix##F##y_z)
#define READ(name) global const lanes *restrict name
#define WRITTEN(name) global lanes *restrict name
#define MEDIUM_PARAMETERS                                                                                    \
    global const real *restrict profiles, global const uint *restrict blocks,                                \
        global const lanes *restrict coefficients, shape layout

#define POLE_PARAMETERS(ACCESS)                                                                              \
    global const uint *restrict first_units, global const uint *restrict pole_starts,                        \
        global const uint *restrict pole_kinds, READ(pole_shares),                                           \
        global const real *restrict pole_recurrences, READ(damped_recurrences), ACCESS(pole_states)
#define POLE_ARRAYS(new_states)                                                                              \
    {                                                                                                        \
        first_units, pole_starts, pole_kinds, pole_shares, pole_recurrences, damped_recurrences,             \
            pole_states, new_states                                                                          \
    }

#define AUXILIARY_OF(F)                                                                                      \
    {                                                                                                        \
        {F##y_x, F##z_x}, {F##z_y, F##x_y}, {                                                                \
            F##x_z, F##y_z                                                                                   \
        }                                                                                                    \
    }
// The arguments begin the names of the arrays that receive the auxiliary fields and the states of the poles.
#define GRID(NEW_E, NEW_H, NEW_POLE)                                                                         \
    {                                                                                                        \
        {{Ex, Ey, Ez}, {Hx, Hy, Hz}}, {AUXILIARY_OF(E), AUXILIARY_OF(H)},                                    \
            {AUXILIARY_OF(NEW_E), AUXILIARY_OF(NEW_H)}, profiles, blocks, coefficients, layout,              \
            POLE_ARRAYS(NEW_POLE##_states)                                                                   \
    }

// Sites from `first` up to `end`. This matches wm_fdtd_box.
typedef struct box {
    int first[3], end[3];
} box;

// On a CPU a work item takes a whole row, which makes the loop's fixed cost small.
#if WHOLE_ROWS
#define FOR_OWN_SITES(i, sites) for (int i = (sites).first[0]; i < (sites).end[0]; i++)
#else
#define FOR_OWN_SITES(i, sites)                                                                              \
    const int i = (sites).first[0] + (int)get_global_id(0);                                                  \
    if (i < (sites).end[0])
#endif
#define OWN_ROW(j, k, sites)                                                                                 \
    const int j = (sites).first[1] + (int)get_global_id(1), k = (sites).first[2] + (int)get_global_id(2);    \
    if (j >= (sites).end[1] || k >= (sites).end[2])                                                          \
    return
