// rho c dT / dt = sum V_b F (4 k_a k_b / (k_a + k_b)) (T_b - T_a) + heating (Cleary and Monaghan 1999). An
// insulated wall adds nothing, so the fluid's heat is conserved. The heating is per volume at rest.
enum { heat_conduction_sums = 1 };

PAIR(heat_conduction, fluid) {
    const lanes own = CONDUCTIVITY_OF(a, p);
#if HAS(fluid, thermal_conductivity)
    const real other = b->thermal_conductivity;
    const lanes conductance = 4 * own * other * QUICK_INVERSE(own + other + REAL(1e-30));
#else
    const lanes conductance = 2 * own;
#endif
    sum[0] = MAD(conductance * p->gradient_factor, b->temperature_rise - a->temperature_rise, sum[0]);
}

#if HAS(wall, ghost_rise)
PAIR(heat_conduction, wall) {
    const lanes conductance = 2 * b->holds_temperature * CONDUCTIVITY_OF(a, p);
    sum[0] = MAD(p->gradient_factor, MAD(conductance, b->ghost_rise - a->temperature_rise, b->heat_supply),
                 sum[0]);
}
#endif

FINISH(heat_conduction) {
    const real conducted = k->gradient_scale * sum[0] * REST_DENSITY(&a->halo) / a->halo.density;
    a->rate.temperature_change +=
        checked_rate((conducted + a->halo.heating) / a->locals.heat_capacity, a->rate.position, k);
}
