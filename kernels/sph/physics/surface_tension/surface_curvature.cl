// The divergence of the normals, by least squares along the surface.
enum { CURVATURE_TURN, CURVATURE_SPAN, surface_curvature_sums };

PAIR(surface_curvature, fluid) {
    const lanes weight = ALIKE(a, b) * p->cell_factor * b->surface_weight;
    lanes own, other;
    rise_along_normals(p, a->surface_normal, b->surface_normal, &own, &other);
    sum[CURVATURE_TURN] = MAD(weight, own - other, sum[CURVATURE_TURN]);
    sum[CURVATURE_SPAN] = MAD(weight, MAD(-own, own, p->distance_squared), sum[CURVATURE_SPAN]);
}

// The particles lie under the surface, where it bends more and moves less. The first is felt by a drop's
// pressure, and both by its period, so the curvature is carried part of the way up.
FINISH(surface_curvature) {
    const real most = REAL(0.75) / k->stiff_length;
    const real bend = clamp(sum[CURVATURE_TURN] / (sum[CURVATURE_SPAN] + REAL(1e-30)), -most, most);
    a->halo.curvature = (DIMENSIONS - 1) * bend / fma(REAL(0.28) * k->stiff_length, bend, 1);
}
