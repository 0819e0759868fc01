// d rho / dt = 2 delta h c sum V_b F (rho_b - rho_a) (Molteni and Colagrossi 2009), less the hydrostatic part
// of the difference (Fourtakas et al. 2019). Taking the difference from the pressures leaves a hydrostatic
// column at rest for any equation of state. Nothing diffuses between fluids. EDAC diffuses the pressure
// alike.
enum { density_diffusion_sums = DIMENSIONS + 1 };

PAIR(density_diffusion, fluid) {
#if MIXES_DENSITIES
    const lanes slope = a->rest_density == b->rest_density ? p->slope : (lanes)0;
#else
    const lanes slope = p->slope;
#endif
    add_along(p, slope, sum);
    sum[DIMENSIONS] = MAD(slope, b->pressure - a->pressure, sum[DIMENSIONS]);
}

FINISH(density_diffusion) {
    const real excess = fma(a->record.density, along_gravity(a, sum, around), sum[DIMENSIONS]);
#if IS_EDAC
    a->rate.pressure += k->diffusion * k->sound_speed * k->sound_speed * k->slope_scale * excess;
#elif MIXES_DENSITIES
    a->rate.density += k->diffusion * k->slope_scale * excess * sqrt(MASS_SHARE(&a->record));
#else
    a->rate.density += k->diffusion * k->slope_scale * excess;
#endif
}
