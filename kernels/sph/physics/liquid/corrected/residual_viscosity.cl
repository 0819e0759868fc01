// dv / dt = sum V_b F (R_b - R_a), where R is what a particle's velocity has beyond the linear fit of
// local_fit.cl (after Jeanmart and Winckelmans 2007). It takes out the shortest waves, and spares smooth
// flow.
enum { residual_viscosity_sums = DIMENSIONS };

PAIR(residual_viscosity, fluid) {
#if MIXES_DENSITIES
    lanes factor = p->cell_factor * harmonic_mean(a->rest_density, b->rest_density);
#else
    lanes factor = p->cell_factor;
#endif
#if HAS(fluid, phase)
    factor *= COUPLING(a, b);
#endif
    FOR_AXES (axis)
        sum[axis] = MAD(factor, b->velocity_roughness[axis] - a->velocity_roughness[axis], sum[axis]);
}

FINISH(residual_viscosity) {
    const real scale = k->gradient_scale / (MIXES_DENSITIES ? REST_DENSITY(&a->halo) : 1);
    FOR_AXES (axis)
        a->rate.velocity[axis] += scale * sum[axis];
}
