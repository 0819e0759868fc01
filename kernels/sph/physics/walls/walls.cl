// What all kernels know of the walls. A body's particles are parts of cells, facets of its surface, and
// ghosts.

// The bits of `surface`. CELL_SHARE has the rest.
enum {
    SURFACE_NO_SLIP = 1,
    SURFACE_OF_BODY = 2,
    SURFACE_FACET = 4,
    SURFACE_THIN = 8,
    SURFACE_BODY = 0x7FF0,
    SURFACE_AT_END = 0x8000
};
#define GRIP_OF(wall) ((wall)->surface & SURFACE_NO_SLIP ? REAL(1) : REAL(0))
#define BITS_OF(a, bits) SPH_JOIN(SPH_JOIN(convert_, SCALAR), LANES_SUFFIX)((a)->surface & (uint)(bits))

// Of a cell: what a particle counts for in the load on its body.
#if HAS(wall, ghost_cell)
#define BEARING_SHARE(a) (CELL_SHARE(&(a)->halo) + (a)->halo.ghost_cell)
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
    const real area = QUICK_ROOT(length_squared(facet_area)), share = QUICK_INVERSE(area + REAL(1e-20));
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

// How far beside the facet's covering disc the point lies.
SPH_INLINE lanes beyond_disc(const facet_view *view) {
    return positive_part(QUICK_ROOT(positive_part(view->across_squared)) - COVERING_RADIUS(view->area));
}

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
    mirror_line line;
    line.height = larger(QUICK_ROOT(length_squared(lever)) - depth, REAL(0.35) * k->spacing);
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
