// d rho / dt = 2 delta h c sum V_b F (rho_b - rho_a) (Molteni and Colagrossi 2009), less the hydrostatic part
// of the difference (Fourtakas et al. 2019). Taking the difference from the pressures leaves a hydrostatic
// column at rest for any equation of state. Nothing diffuses between fluids. EDAC diffuses the pressure
// alike.
enum { density_diffusion_sums = DIMENSIONS + 1 };

PAIR(density_diffusion, fluid) {
#if HAS(fluid, phase)
    lanes factor = a->phase == b->phase ? PAIR_FACTOR(p) : (lanes)0;
#elif MIXES_DENSITIES
    lanes factor = a->rest_density == b->rest_density ? PAIR_FACTOR(p) : (lanes)0;
#else
    lanes factor = PAIR_FACTOR(p);
#endif
#if HAS(fluid, fluidity)
    factor *= harmonic_mean(a->fluidity, b->fluidity);
#endif
    add_along(p, factor, sum);
    sum[DIMENSIONS] = MAD(factor, b->pressure - a->pressure, sum[DIMENSIONS]);
}

FINISH(density_diffusion) {
    const real excess =
        fma(MASS_PER_VOLUME(&a->halo), along_gravity(a->halo.position, sum, around), sum[DIMENSIONS]);
#if IS_EDAC
    a->rate.pressure += k->diffusion * k->sound_speed * k->sound_speed * k->gradient_scale * excess;
#elif MIXES_DENSITIES
    a->rate.density += k->diffusion * k->gradient_scale * excess * sqrt(MASS_SHARE(&a->halo));
#else
    a->rate.density += k->diffusion * k->gradient_scale * excess;
#endif
}
