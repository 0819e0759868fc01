// d rho / dt = 2 delta h c sum V_b F (rho_b - rho_a) (Molteni and Colagrossi 2009), less the hydrostatic part
// of the difference (Fourtakas et al. 2019). Taking the difference from the pressures leaves a hydrostatic
// column at rest for any equation of state.
enum { density_diffusion_sums = DIMENSIONS + 1 };

PAIR(density_diffusion, fluid) {
    add_along(p, p->slope, sum);
    sum[DIMENSIONS] = MAD(p->slope, b->pressure - a->pressure, sum[DIMENSIONS]);
}

FINISH(density_diffusion) {
    const real excess = fma(a->record.density, along_gravity(a, sum, around), sum[DIMENSIONS]);
    a->rate.density += k->diffusion * k->slope_scale * excess;
}
