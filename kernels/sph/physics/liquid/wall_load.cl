// The force on a particle of a body: the opposite of all that it does to the fluid. Friction acts at the
// surface, midway between a pair, and so brings a couple. The dry part of a facet bears trapped air and
// seeping liquid.
enum {
    LOAD_FORCE = 0,
    LOAD_COUPLE = DIMENSIONS,
    LOAD_BARRIER = 2 * DIMENSIONS,
    wall_load_sums = 3 * DIMENSIONS
};

#define IS_NEEDED_FOR(fields) (((fields)->surface & SURFACE_OF_BODY) != 0)

// What body_barrier.cl does to the source.
SPH_INLINE void add_barrier(const pair *p, const lanes *facet_area, lanes thinness, lanes weight, lanes *sum,
                            const sph_constants *k) {
    lanes square = 0, offset[DIMENSIONS], normal[DIMENSIONS];
    FOR_AXES (axis)
        square = MAD(facet_area[axis], facet_area[axis], square);
    const lanes area = QUICK_ROOT(square);
    FOR_AXES (axis) {
        offset[axis] = -p->separation[axis] * k->inverse_spacing;
        normal[axis] = facet_area[axis] * QUICK_INVERSE(area + REAL(1e-20));
    }
    add_facet_push(offset, normal, area, DEEPEST_PUSHED(thinness > (lanes)0),
                   BARRIER_HEIGHT(thinness > (lanes)0), weight, sum);
}

// The pairs leave out the pressure's datum, so that it cancels exactly on a body that is wet all round.
#if HAS(wall, bears_datum)
#define DATUM_ON(a) ((a)->locals.bears_datum * k->pressure_datum)
#else
#define DATUM_ON(a) 0
#endif

PAIR(wall_load, fluid) {
    const lanes area = PAIR_FACTOR(p) * k->gradient_scale * k->inverse_rest_density;
    lanes own = WALL_PRESSURE(p, 1, a, b) - k->pressure_datum;
#if IS_CORRECTED
    own += AIRED_SUCTION(b);
    lanes lever[DIMENSIONS];
    FOR_AXES (axis)
        lever[axis] = own * area * p->separation[axis];
    ADD_PRODUCT(b->kernel_correction, lever, sum);
#endif
    lanes push = own + (PUSHING_PRESSURE(b) - k->pressure_datum);
#if HAS(fluid, elastic_stress)
    push -= 2 * (1 - BITS_OF(a, SURFACE_NO_SLIP)) * b->stress_on_wall;
#endif
#if HAS_NO_SLIP
    const lanes grip = BITS_OF(a, SURFACE_NO_SLIP);
    push += BY_MASS_SHARE(grip, b) * viscous_pressure(p, approach(p, a->velocity, b->velocity), k);
    lanes drag[DIMENSIONS];
    FOR_AXES (axis) {
        drag[axis] = 2 * VISCOSITY(b) * grip * area * STRAINING(p, a, b, b, b, axis);
#if HAS(fluid, elastic_stress)
        lanes pull = b->hourglass_force[axis];
        FOR_AXES (column)
            pull = MAD(-b->corrected_stress[axis * DIMENSIONS + column], p->separation[column], pull);
        drag[axis] = MAD(2 * grip * area, pull, drag[axis]);
#endif
        sum[LOAD_FORCE + axis] += drag[axis];
    }
    FOR_EACH (axis, DIMENSIONS == 2 ? 1 : 3) {
        const int first = DIMENSIONS == 2 ? 0 : (axis + 1) % 3, second = (first + 1) % DIMENSIONS;
        sum[LOAD_COUPLE + axis] +=
            REAL(0.5) * (p->separation[second] * drag[first] - p->separation[first] * drag[second]);
    }
#endif
#if HAS(fluid, line_load)
    FOR_AXES (axis)
        sum[LOAD_FORCE + axis] =
            MAD(p->w, k->inverse_rest_density * b->line_load[axis], sum[LOAD_FORCE + axis]);
#endif
    add_along(p, push * area, sum + LOAD_FORCE);
    add_barrier(p, a->facet_area, BITS_OF(a, SURFACE_THIN), (lanes)MASS_SHARE(b), sum + LOAD_BARRIER, k);
}

FINISH(wall_load) {
    real dry_pressure = 0;
#if HAS(wall, pocket_pressure)
    dry_pressure += a->locals.pocket_pressure;
#endif
#if HAS(wall, seeping_pressure)
    dry_pressure += a->locals.seeping_pressure;
#endif
    const real push = (dry_pressure * (1 - facet_wetness(a->locals.fluid_sum)) + DATUM_ON(a)) *
                      k->inverse_rest_density * k->inverse_spacing;
    FOR_AXES (axis) {
        a->locals.load[axis] = BEARING_SHARE(a) * sum[LOAD_FORCE + axis] -
                               k->barrier_stiffness * sum[LOAD_BARRIER + axis] -
                               push * a->halo.facet_area[axis];
#if HAS(wall, load_couple)
        a->locals.load_couple[axis] = BEARING_SHARE(a) * sum[LOAD_COUPLE + axis];
#endif
    }
}
