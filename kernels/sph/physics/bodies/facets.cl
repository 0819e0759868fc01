// How a facet of one body meets the facets of others. Lengths are in spacings.

#define LOAD_POSITION(name, halo_fields, row)                                                                \
    coordinate name[DIMENSIONS];                                                                             \
    FOR_AXES (name##_axis)                                                                                   \
    name[name##_axis] = (halo_fields)[row].position[name##_axis]

typedef struct {
    __global const wall_halo *halo_fields;
    __global const wall_local *local_fields;
    __global const uint *starts;
    __global const body_constants *bodies;
    const cell_window *window;
    const sph_constants *k;
    const body_shared *n;
} wall_search;

SPH_INLINE real3 vector_between(const coordinate *to, const coordinate *from, const sph_constants *k) {
    real separation[3] = {0, 0, 0};
    FOR_AXES (axis)
        separation[axis] = metres_between(to[axis], from[axis], axis, k);
    return VECTOR(separation);
}

// Elastic solids find their own contacts, in a program of their own.
SPH_INLINE bool can_touch(uint solid, uint other, __global const body_constants *bodies) {
#ifdef FIRST_ELASTIC
    return other != solid && other < BODY_COUNT;
#else
    return other != solid && other < BODY_COUNT &&
           (bodies[solid].kind == FREE || bodies[other].kind == FREE) &&
           bodies[solid].is_elastic + bodies[other].is_elastic == 0;
#endif
}

typedef struct {
    real3 normal;
    real area, radius;
    bool is_thin;
} facet;

SPH_INLINE facet facet_of(__global const wall_halo *fields) {
    const real3 vector = PADDED(fields->facet_area);
    const real area = sqrt(inner(vector, vector));
    return (facet){vector / area, area, FACET_RADIUS(area), (fields->surface & SURFACE_THIN) != 0};
}

// From the facet's centre to the point of its rim that leads against a normal. A curved face leads with the
// centres of its facets, which lie on it, so that it rolls smoothly.
SPH_INLINE real3 leading_point(facet own, real3 normal) {
    const real3 slope = normal - inner(normal, own.normal) * own.normal;
    const real sine = sqrt(inner(slope, slope));
    return sine > 0 ? -own.radius * ramp(sine, REAL(0.2), REAL(0.5)) / sine * slope : (real3)0;
}

// A point of a facet against the surface of a solid.
typedef struct {
    uint other;          // BODY_COUNT if there is none
    real depth, gap;     // of the point, and of the facet's centre
    real3 normal, point; // the solid's, and from that centre
    bool is_before;      // the point lies over the solid's face, which looks its way
    uint row;            // of the facet that it meets
} touch;

// The nearest facet to a point of the row's, of the first body from `least` up to `most` that has one near.
SPH_INLINE touch nearest_facet(const wall_search *search, uint own_row, real3 point, uint least, uint most) {
    LOAD_REBUILD_POSITION(rebuild_position, search->local_fields, own_row);
    LOAD_POSITION(position, search->halo_fields, own_row);
    const footprint print = footprint_at(rebuild_position, search->window);
    const uint solid = search->local_fields[own_row].solid;
    const facet own = facet_of(search->halo_fields + own_row);
    touch found = {BODY_COUNT, 0, 0, (real3)0, point, false};
    real nearest = 0;
    FOR_CANDIDATES (row, &print, search->starts, search->window, search->k) {
        const uint other = search->local_fields[row].solid;
        if (other < least || other > min(found.other, most) ||
            !(search->halo_fields[row].surface & SURFACE_FACET) || !can_touch(solid, other, search->bodies))
            continue;
        LOAD_POSITION(source, search->halo_fields, row);
        const real3 between = vector_between(position, source, search->k);
        const facet met = facet_of(search->halo_fields + row);
        const bool is_alike = inner(own.normal, met.normal) > REAL(0.5);
        // A thick body that has sunk into a sheet still meets its front. Two sheets could not tell, and so
        // keep apart.
        if (inner(between, between) >= search->n->contact_radius * search->n->contact_radius ||
            (is_alike && met.is_thin && !own.is_thin))
            continue;
        const bool are_sheets = own.is_thin && met.is_thin;
        const real3 away = between / search->k->spacing + point;
        const real height = inner(away, met.normal),
                   beyond = fmax(sqrt(fmax(inner(away, away) - height * height, REAL(0.0))) - met.radius,
                                 REAL(0.0));
#ifdef FIRST_ELASTIC
        // A solid's contact is stiff, so its depth must not jump. Beside a corner, the face that it lies
        // before counts.
        const real aside = fmax(beyond - REAL(0.1), REAL(0.0));
        const real distance = sqrt(height * height + aside * aside) - REAL(0.3) * height;
#else
        // A face that looks this way is preferred, or an edge that slides along would catch.
        const real distance = height * height + beyond * beyond +
                              (inner(own.normal, met.normal) < REAL(-0.5) ? 0 : REAL(0.15)) +
                              (are_sheets && height < 0 ? REAL(1e-3) : 0);
#endif
        if (other < found.other || distance < nearest) {
            nearest = distance;
            found =
                (touch){other,  (are_sheets ? REAL(0.4) : 0) - height,
                        height, met.normal,
                        point,  !is_alike && beyond < REAL(0.25) && height > (are_sheets ? REAL(-0.3) : -1),
                        row};
        }
    }
    return found;
}

// How the row's facet meets the first body from `least` on that is near it.
SPH_INLINE touch next_touch(const wall_search *search, uint own_row, uint least) {
    touch found = nearest_facet(search, own_row, (real3)0, least, BODY_COUNT);
    const real3 point = leading_point(facet_of(search->halo_fields + own_row), found.normal);
    const real lead = -inner(point, found.normal);
    if (lead > 0 && found.depth + lead > 0) {
        const touch led = nearest_facet(search, own_row, point, found.other, found.other);
        if (inner(led.normal, found.normal) > REAL(0.5)) {
            found = (touch){led.other, led.depth, found.gap, led.normal, point, led.is_before, led.row};
        }
    }
    found.depth = found.is_before ? found.depth : -1;
    return found;
}
