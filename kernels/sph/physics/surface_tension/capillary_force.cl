// The force -curvature * area of Brackbill, Kothe and Zemach 1992, in the form that a uniform pressure
// balances exactly. Its errors would propel a drop. The divergence of the surface's stress (Lafaurie et al.
// 1994) cannot, but tears the surface apart, so the difference of the two is owed: see capillary_memory.cl.
enum {
    CAPILLARY_COHESION = 0,
    CAPILLARY_PARTING = DIMENSIONS,
    CAPILLARY_SHEET = 2 * DIMENSIONS,
    CAPILLARY_CURVATURE = 3 * DIMENSIONS,
    CAPILLARY_WEIGHT,
    CAPILLARY_LACK,
    CAPILLARY_CONTACT,
    capillary_force_sums
};

PAIR(capillary_force, fluid) {
    const lanes w = ALIKE(a, b) * p->w, factor = ALIKE(a, b) * p->cell_factor;
    // Both sides of an interface take one curvature, or they would part.
    sum[CAPILLARY_CURVATURE] = MAD(2 * w - p->w, b->surface_weight * b->curvature, sum[CAPILLARY_CURVATURE]);
    sum[CAPILLARY_WEIGHT] = MAD(p->w, b->surface_weight, sum[CAPILLARY_WEIGHT]);
    sum[CAPILLARY_LACK] = MAD(w, b->contact_weight * b->contact_lack, sum[CAPILLARY_LACK]);
    sum[CAPILLARY_CONTACT] = MAD(w, b->contact_weight, sum[CAPILLARY_CONTACT]);

    // Neither single particles that stand out nor pairs that close up show in the curvature.
    add_along(p, factor * (a->cohesion + b->cohesion), sum + CAPILLARY_COHESION);
    const lanes overlap = ALIKE(a, b) * p->share * positive_part(REAL(0.85) * k->spacing - p->distance);
    add_along(p,
              overlap * (a->sheet_stress + b->sheet_stress) *
                  QUICK_INVERSE(p->distance + REAL(1e-3) * k->spacing),
              sum + CAPILLARY_PARTING);

    lanes own, other;
    rise_along_normals(p, a->surface_normal, b->surface_normal, &own, &other);
    FOR_AXES (axis)
        sum[CAPILLARY_SHEET + axis] +=
            factor * (a->sheet_stress * MAD(-own, a->surface_normal[axis], p->separation[axis]) +
                      b->sheet_stress * MAD(-other, b->surface_normal[axis], p->separation[axis]));
}

FINISH(capillary_force) {
    const real mean = sum[CAPILLARY_CURVATURE] / (sum[CAPILLARY_WEIGHT] + REAL(1e-30)),
               lack = sum[CAPILLARY_LACK] / (sum[CAPILLARY_CONTACT] + REAL(1e-30)),
               per_density = 1 / REST_DENSITY(&a->halo);
    // The particles settle into a new shape a little late, from which ripples would gain.
    a->locals.curvature_lead = mean - a->halo.past_curvature;
    const real curvature = fma(REAL(0.6), a->locals.curvature_lead, mean);
    FOR_AXES (axis) {
        const real push = -curvature * a->locals.tense_area[axis],
                   at_line = fma(lack, a->locals.line_pull[axis], a->locals.line_friction[axis]),
                   in_pairs = k->inverse_spacing * k->inverse_spacing * sum[CAPILLARY_PARTING + axis] -
                              k->gradient_scale * sum[CAPILLARY_COHESION + axis];
        a->locals.capillary_remainder[axis] =
            -per_density * fma(k->gradient_scale, sum[CAPILLARY_SHEET + axis], push);
        a->rate.velocity[axis] +=
            per_density * (push + at_line + in_pairs) + k->repayment * a->halo.owed_velocity[axis];
    }
}
