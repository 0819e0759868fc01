// The divergence of the normals, by least squares along the surface: of the particle's own material, and of
// all liquids together.
enum {
    CURVATURE_TURN,
    CURVATURE_SPAN,
    CURVATURE_OUTER,
    surface_curvature_sums = (1 + HAS_INTERFACES) * CURVATURE_OUTER
};

SPH_INLINE void add_turn(const pair *p, lanes weight, const lanes *normal_a, const real *normal_b,
                         lanes *sum) {
    lanes own, other;
    rise_along_normals(p, normal_a, normal_b, &own, &other);
    sum[CURVATURE_TURN] = MAD(weight, own - other, sum[CURVATURE_TURN]);
    sum[CURVATURE_SPAN] = MAD(weight, MAD(-own, own, p->distance_squared), sum[CURVATURE_SPAN]);
}

PAIR(surface_curvature, fluid) {
    add_turn(p, ALIKE(a, b) * p->cell_factor * b->measures[MEASURE_WEIGHT], a->surface_normal,
             b->surface_normal, sum);
#if HAS(fluid, phase)
    add_turn(p, p->cell_factor * b->measures[MEASURE_OUTER_WEIGHT], a->outer_normal, b->outer_normal,
             sum + CURVATURE_OUTER);
#endif
}

// The particles lie under the surface, where it bends more. So the curvature is carried up by their mean
// depth, which is that of a half of the kernel.
SPH_INLINE real curvature_of(const real *sum, const sph_constants *k) {
    const real most = REAL(0.75) / k->stiff_length;
    const real bend = clamp(sum[CURVATURE_TURN] / (sum[CURVATURE_SPAN] + REAL(1e-30)), -most, most);
    return (DIMENSIONS - 1) * bend / fma(REAL(0.45) * k->stiff_length, bend, 1);
}

FINISH(surface_curvature) {
    a->halo.curvature = curvature_of(sum, k);
#if HAS(fluid, phase)
    a->halo.outer_curvature = curvature_of(sum + CURVATURE_OUTER, k);
#endif
}
