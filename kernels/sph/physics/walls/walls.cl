// What all kernels know of the walls. A body's particles are parts of cells, facets of its surface, and
// ghosts.

// The bits of `surface`. The group numbers the solids that move on their own, with 0 for all others.
// CELL_SHARE has the rest.
enum {
    SURFACE_NO_SLIP = 1,
    SURFACE_OF_BODY = 2,
    SURFACE_FACET = 4,
    SURFACE_THIN = 8,
    SURFACE_GROUP = 0xFFF0
};
#define GRIP_OF(wall) ((wall)->surface & SURFACE_NO_SLIP ? REAL(1) : REAL(0))
#define BITS_OF(a, bits) SPH_JOIN(SPH_JOIN(convert_, SCALAR), LANES_SUFFIX)((a)->surface & (uint)(bits))

// Of a cell: what a particle counts for in the load on its body.
#if HAS(wall, ghost_share)
#define BEARING_SHARE(a) (CELL_SHARE(&(a)->halo) + (a)->locals.ghost_bearing)
#elif HAS(wall, facet_area)
#define BEARING_SHARE(a) CELL_SHARE(&(a)->halo)
#else
#define BEARING_SHARE(a) 1
#endif

// From the kernel's sum over the fluid before a facet.
SPH_INLINE real facet_wetness(real fluid_sum) {
    return smaller(2 * fluid_sum, 1);
}

// Gives the normal from a `facet_area`, and the area in faces of a cell.
SPH_INLINE real split_facet(const real *facet_area, real *normal) {
    real square = 0;
    FOR_AXES (axis)
        square = fma(facet_area[axis], facet_area[axis], square);
    const real area = QUICK_ROOT(square), share = QUICK_INVERSE(area + REAL(1e-20));
    FOR_AXES (axis)
        normal[axis] = share * facet_area[axis];
    return area;
}

// In spacings, of the disc that has this area.
#define FACET_RADIUS(area) (DIMENSIONS == 2 ? (area) / 2 : QUICK_ROOT((area)*REAL(0.31830989)))

// Where a pair's destination lies before its source, a facet. Lengths are in spacings.
typedef struct {
    real normal[DIMENSIONS], area;
    lanes height, across_squared;
} facet_view;

SPH_INLINE facet_view view_facet(const pair *p, const real *facet_area, const sph_constants *k) {
    facet_view view;
    view.area = split_facet(facet_area, view.normal);
    view.height = 0;
    FOR_AXES (axis)
        view.height = MAD(p->separation[axis], view.normal[axis] * k->inverse_spacing, view.height);
    view.across_squared =
        MAD(p->distance_squared, k->inverse_spacing * k->inverse_spacing, -squared(view.height));
    return view;
}

// How far before a facet the barrier begins, and how deep in a thick wall it still acts. A sheet's has no
// depth to act in, and so begins earlier.
#define BARRIER_HEIGHT(is_thin) ((is_thin) ? (lanes)REAL(0.25) : (lanes)REAL(0.1))
#define DEEPEST_PUSHED(is_thin) ((is_thin) ? (lanes)0 : (lanes)REAL(-0.7))

// Discs this much wider than their facets leave no gaps in a plane.
#define COVERING_RADIUS(area) (FACET_RADIUS(area) * (DIMENSIONS == 2 ? REAL(1.0) : REAL(1.12)) + REAL(0.08))

// Adds `weight` times the push on a point at `offset` from a facet: away from its disc, by how far the point
// is within `range` of that. So a point glances off an edge as it does off a face. Right behind the facet it
// is pushed out.
SPH_INLINE void add_facet_push(const lanes *offset, const lanes *normal, lanes area, lanes deepest,
                               lanes range, lanes weight, lanes *sum) {
    lanes height = 0, square = 0;
    FOR_AXES (axis) {
        height = MAD(offset[axis], normal[axis], height);
        square = MAD(offset[axis], offset[axis], square);
    }
    const lanes across = QUICK_ROOT(positive_part(square - squared(height))) + REAL(1e-6),
                beyond = positive_part(across - COVERING_RADIUS(area)),
                distance = QUICK_ROOT(MAD(height, height, squared(beyond))) + REAL(1e-6);
    const lanes push = height > deepest
                           ? weight * area * positive_part(range - distance) * QUICK_INVERSE(distance)
                           : (lanes)0;
    const lanes aside = push * beyond * QUICK_INVERSE(across);
    const lanes outwards = height > deepest && height < (lanes)0 && across < FACET_RADIUS(area)
                               ? weight * area * (range - height)
                               : (push - aside) * height;
    FOR_AXES (axis)
        sum[axis] += MAD(outwards, normal[axis], aside * offset[axis]);
}

// The same for a pair whose source is the facet.
SPH_INLINE void add_push_of(const pair *p, const real *facet_area, uint surface, lanes range, real weight,
                            lanes *sum, const sph_constants *k) {
    real normal[DIMENSIONS];
    const real area = split_facet(facet_area, normal);
    lanes offset[DIMENSIONS], normals[DIMENSIONS];
    FOR_AXES (axis) {
        offset[axis] = p->separation[axis] * k->inverse_spacing;
        normals[axis] = normal[axis];
    }
    add_facet_push(offset, normals, (lanes)area, DEEPEST_PUSHED(surface & SURFACE_THIN), range, (lanes)weight,
                   sum);
}

#define SIDE_REACH REAL(1.5)

// The sums from which a point finds its side of the thin walls.
enum { SIDE_AWAY = 0, SIDE_WEIGHT = DIMENSIONS, SIDE_HEIGHT, SIDE_BEFORE, SIDE_BEHIND, SIDE_SUMS };

// Gives the facet's weight; it covers `reach` spacings to either side. A point within the wall goes by the
// nearer face, and one in its middle by an odd direction.
SPH_INLINE lanes add_to_side(const pair *p, const real *facet_area, real reach, lanes *sum,
                             const sph_constants *k) {
    const facet_view view = view_facet(p, facet_area, k);
    const real support = 1 / k->inverse_support,
               per_plane = DIMENSIONS == 2 ? REAL(0.9375) / reach : REAL(0.9549) / (reach * reach);
    const lanes cover = per_plane * view.area *
                        squared(positive_part(MAD(view.across_squared, -1 / (reach * reach), 1))) *
                        lanes_ramp((support - p->distance) * k->inverse_spacing, 0, REAL(0.3));
    const real odd =
        view.normal[0] + REAL(0.618) * view.normal[1] + REAL(0.377) * view.normal[DIMENSIONS - 1];
    const lanes is_before = view.height > (lanes)REAL(-5e-4) ? (lanes)1 : (lanes)0;
    // A facet that is seen edgewise may lie beyond a nearer one.
    const lanes squareness =
        (fabs(view.height) + REAL(0.15)) * QUICK_INVERSE(MAD(p->distance, k->inverse_spacing, REAL(0.15)));
    const lanes weight = cover * squareness *
                         positive_part(1 - fabs(view.height) * k->spacing * k->inverse_support) *
                         MAD(1 - is_before, odd > 0 ? REAL(1.3e-3) : REAL(0.7e-3), is_before);
    FOR_AXES (axis)
        sum[SIDE_AWAY + axis] = MAD(weight, view.normal[axis], sum[SIDE_AWAY + axis]);
    sum[SIDE_WEIGHT] += weight;
    sum[SIDE_HEIGHT] = MAD(weight, view.height, sum[SIDE_HEIGHT]);
    sum[SIDE_BEFORE] = MAD(is_before, cover, sum[SIDE_BEFORE]);
    sum[SIDE_BEHIND] = MAD(1 - is_before, cover, sum[SIDE_BEHIND]);
    return weight;
}

// It fades towards the rim of a sheet, unless that stands on a solid, which fills this share of the kernel.
SPH_INLINE real side_cover(const real *sum, real solid) {
    return ramp(larger(sum[SIDE_BEFORE], sum[SIDE_BEHIND]) * (1 + 2 * solid), REAL(0.2), REAL(0.9));
}

// Its length, which it gives, is `cover`, or less midway between two sheets.
SPH_INLINE real find_side(const real *sum, real cover, real *side) {
    real square = 0;
    FOR_AXES (axis)
        square = fma(sum[SIDE_AWAY + axis], sum[SIDE_AWAY + axis], square);
    const real length = QUICK_ROOT(square),
               scale = cover / (larger(length, REAL(0.15) * sum[SIDE_WEIGHT]) + REAL(1e-20));
    FOR_AXES (axis)
        side[axis] = scale * sum[SIDE_AWAY + axis];
    return scale * length;
}

// The line from a wall particle to the centre of the fluid that it feels, which lies `height` over the
// surface.
typedef struct {
    coordinate surface[DIMENSIONS];
    real to_surface[DIMENSIONS];
    real height, ratio; // the latter is the depth over the height
} mirror_line;

// `lever` leads from that centre to the particle.
SPH_INLINE mirror_line mirror_through_surface(const coordinate *position, const real *lever, real depth,
                                              const sph_constants *k) {
    real square = 0;
    FOR_AXES (axis)
        square = fma(lever[axis], lever[axis], square);
    mirror_line line;
    line.height = larger(QUICK_ROOT(square) - depth, REAL(0.35) * k->spacing);
    line.ratio = smaller(depth / line.height, 4);
    FOR_AXES (axis) {
        line.to_surface[axis] = -lever[axis] * depth / (depth + line.height);
        line.surface[axis] = moved_by(position[axis], line.to_surface[axis], axis, k);
    }
    return line;
}

// One component of spin x vector. In 2-D an axial vector has only its first entry, which is about z.
#define SWIRL(spin, vector, axis)                                                                            \
    (DIMENSIONS == 2 ? ((axis) == 0 ? -(spin)[0] * (vector)[1] : (spin)[0] * (vector)[0])                    \
                     : (spin)[((axis) + 1) % DIMENSIONS] * (vector)[((axis) + 2) % DIMENSIONS] -             \
                           (spin)[((axis) + 2) % DIMENSIONS] * (vector)[((axis) + 1) % DIMENSIONS])
