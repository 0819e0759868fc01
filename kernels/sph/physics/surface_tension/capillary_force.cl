// The force -curvature * area of Brackbill, Kothe and Zemach 1992, in the form that a uniform pressure
// balances exactly. Its errors would propel a drop. The divergence of the surface's stress (Lafaurie et al.
// 1994) cannot, but tears the surface apart, so the difference of the two is owed: see capillary_memory.cl.
enum {
    CAPILLARY_COHESION = 0,
    CAPILLARY_PARTING = DIMENSIONS,
    CAPILLARY_SHEET = 2 * DIMENSIONS,
    CAPILLARY_SLOPE = 3 * DIMENSIONS, // the levers of the next two sums
    CAPILLARY_LEVER = 4 * DIMENSIONS,
    CAPILLARY_CURVATURE = 5 * DIMENSIONS,
    CAPILLARY_WEIGHT,
    CAPILLARY_LACK,
    CAPILLARY_CONTACT,
    CAPILLARY_OWN,                         // a weighted curvature and its weight, over the same material
    CAPILLARY_OTHER = CAPILLARY_OWN + 2,   // over the others
    CAPILLARY_OUTER = CAPILLARY_OTHER + 2, // of the outer surface
    CAPILLARY_OTHER_TENSION = CAPILLARY_OUTER + 2,
    capillary_force_sums = HAS_INTERFACES ? CAPILLARY_OTHER_TENSION + 1 : CAPILLARY_OWN
};

SPH_INLINE void add_curvature(lanes weight, real curvature, lanes *sum) {
    sum[0] = MAD(weight, curvature, sum[0]);
    sum[1] += weight;
}

SPH_INLINE real mean_curvature(const real *sum) {
    return sum[0] / (sum[1] + REAL(1e-30));
}

PAIR(capillary_force, fluid) {
    const lanes w = ALIKE(a, b) * p->w, factor = ALIKE(a, b) * p->cell_factor;
    // Both sides of an interface take one curvature, or they would part.
    sum[CAPILLARY_CURVATURE] =
        MAD(2 * w - p->w, b->measures[MEASURE_WEIGHT] * b->curvature, sum[CAPILLARY_CURVATURE]);
    sum[CAPILLARY_WEIGHT] = MAD(p->w, b->measures[MEASURE_WEIGHT], sum[CAPILLARY_WEIGHT]);
    add_along(p, (2 * factor - p->cell_factor) * (b->measures[MEASURE_WEIGHT] * b->curvature),
              sum + CAPILLARY_SLOPE);
    add_along(p, p->cell_factor * b->measures[MEASURE_WEIGHT], sum + CAPILLARY_LEVER);
    sum[CAPILLARY_LACK] =
        MAD(w, b->measures[MEASURE_CONTACT] * b->measures[MEASURE_LACK], sum[CAPILLARY_LACK]);
    sum[CAPILLARY_CONTACT] = MAD(w, b->measures[MEASURE_CONTACT], sum[CAPILLARY_CONTACT]);
#if HAS(fluid, phase)
    const lanes unlike = (p->w - w) * b->measures[MEASURE_WEIGHT];
    add_curvature(w * b->measures[MEASURE_WEIGHT], b->curvature, sum + CAPILLARY_OWN);
    add_curvature(unlike, b->curvature, sum + CAPILLARY_OTHER);
    add_curvature(p->w * b->measures[MEASURE_OUTER_WEIGHT], b->outer_curvature, sum + CAPILLARY_OUTER);
    sum[CAPILLARY_OTHER_TENSION] = MAD(unlike, b->own_tension, sum[CAPILLARY_OTHER_TENSION]);
#endif

    // Neither single particles that stand out nor pairs that close up show in the curvature.
    add_along(p, factor * (a->measures[MEASURE_COHESION] + b->measures[MEASURE_COHESION]),
              sum + CAPILLARY_COHESION);
    const lanes overlap = ALIKE(a, b) * p->share * positive_part(REAL(0.85) * k->spacing - p->distance);
    add_along(p,
              overlap * (a->measures[MEASURE_STRESS] + b->measures[MEASURE_STRESS]) *
                  QUICK_INVERSE(p->distance + REAL(1e-3) * k->spacing),
              sum + CAPILLARY_PARTING);

    lanes own, other;
    rise_along_normals(p, a->surface_normal, b->surface_normal, &own, &other);
    FOR_AXES (axis)
        sum[CAPILLARY_SHEET + axis] +=
            p->cell_factor *
            (a->measures[MEASURE_STRESS] * MAD(-own, a->surface_normal[axis], p->separation[axis]) +
             b->measures[MEASURE_STRESS] * MAD(-other, b->surface_normal[axis], p->separation[axis]));
}

FINISH(capillary_force) {
    const real mean = mean_curvature(sum + CAPILLARY_CURVATURE), per_density = 1 / REST_DENSITY(&a->halo);
    // The angle is seen at some height over the wall, by which the surface has turned.
    const real lack = sum[CAPILLARY_LACK] / (sum[CAPILLARY_CONTACT] + REAL(1e-30)) +
                      REAL(0.6) / (DIMENSIONS - 1) * k->stiff_length * mean;
    // The particles settle into a new shape a little late, from which ripples would gain.
    a->locals.curvature_lead = mean - a->halo.past_curvature;
    const real curvature = fma(REAL(0.6), a->locals.curvature_lead, mean);
    // With a part along the surface the force is a gradient on either side. It then does the work of a
    // pressure on the surface itself, though it acts on particles that lie deeper and move less.
    real slope[DIMENSIONS];
    const real per_weight = k->gradient_scale / (KERNEL_SUM(sum[CAPILLARY_WEIGHT]) + REAL(1e-20));
    FOR_AXES (axis)
        slope[axis] = per_weight * fma(mean, sum[CAPILLARY_LEVER + axis], -sum[CAPILLARY_SLOPE + axis]);
    const real across = dot_product(slope, a->halo.surface_normal);
#if HAS(fluid, phase)
    // Where an interface meets a free surface, each liquid and the air has a corner. Each pulls on its own
    // with its part of the tensions, which gives Neumann's triangle (Smith, Solis and Chopp 2002).
    const real per_whole = 10 / (sum[CAPILLARY_WEIGHT] + REAL(1e-30)),
               own = mean_curvature(sum + CAPILLARY_OWN),
               exposed = smaller(per_whole * sum[CAPILLARY_OUTER + 1], 1),
               junction = exposed * smaller(per_whole * sum[CAPILLARY_OTHER + 1], 1),
               tension = a->halo.own_tension * sum[CAPILLARY_OTHER + 1];
    const real to_air = mix(mean_curvature(sum + CAPILLARY_OUTER), own,
                            smaller(a->halo.own_tension / (a->halo.surface_tension + REAL(1e-30)), 1)) -
                        mean,
               to_liquid = exposed * (mix(-mean_curvature(sum + CAPILLARY_OTHER), own,
                                          tension / (tension + sum[CAPILLARY_OTHER_TENSION] + REAL(1e-30))) -
                                      mean);
#else
    const real junction = 0;
#endif
    FOR_AXES (axis) {
        real push = -curvature * a->locals.element[ELEMENT_AREA + axis] -
                    (1 - junction) * a->locals.element[ELEMENT_MISSING] *
                        fma(-across, a->halo.surface_normal[axis], slope[axis]);
#if HAS(fluid, phase)
        push += a->locals.element[ELEMENT_HOLD + axis] - to_liquid * a->locals.element[ELEMENT_AREA + axis] -
                (to_air - to_liquid) * a->locals.element[ELEMENT_FREE_AREA + axis];
#endif
        const real at_line = fma(lack, a->locals.contact_line[LINE_PULL + axis],
                                 a->locals.contact_line[LINE_FRICTION + axis]),
                   in_pairs = k->inverse_spacing * k->inverse_spacing * sum[CAPILLARY_PARTING + axis] -
                              k->gradient_scale * sum[CAPILLARY_COHESION + axis];
        a->halo.capillary_remainder[axis] =
            -per_density * fma(k->gradient_scale, sum[CAPILLARY_SHEET + axis], push);
        a->rate.velocity[axis] +=
            per_density * (push + at_line + in_pairs) + k->repayment * a->halo.owed_velocity[axis];
    }
}
