// d rho / dt = rho_a sum V_b (v_a - v_b) . grad W (Monaghan 1992). A wall that slides sweeps no volume, so
// only the motion of its body counts.
// EDAC has dp / dt = -rho c^2 div v in its place (Ramachandran and Puri 2019).
enum { continuity_sums = 1 };

PAIR(continuity, fluid) {
#if MIXES_DENSITIES
    // The counterpart of the weights in momentum.cl. Without it the pair would make energy.
    const lanes factor =
        p->gradient_factor * 2 * b->rest_density * QUICK_INVERSE(a->rest_density + b->rest_density);
#else
    const lanes factor = p->gradient_factor;
#endif
    sum[0] = MAD(factor, approach(p, a->velocity, b->velocity), sum[0]);
}

PAIR(continuity, wall) {
#if HAS(wall, motion)
    sum[0] = MAD(p->gradient_factor, approach(p, a->velocity, b->motion), sum[0]);
#else
    const real still[DIMENSIONS] = {0};
    sum[0] = MAD(p->gradient_factor, approach(p, a->velocity, still), sum[0]);
#endif
}

FINISH(continuity) {
#if IS_EDAC
    a->rate.pressure += k->bulk_modulus * k->gradient_scale * sum[0];
#else
    a->rate.density += a->halo.density * k->gradient_scale * sum[0];
#endif
}
