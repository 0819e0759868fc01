// rho c dT / dt = sum V_b F (4 k_a k_b / (k_a + k_b)) (T_b - T_a) + heating (Cleary and Monaghan 1999). An
// insulated wall adds nothing, so the fluid's heat is conserved. The heating is per volume at rest.
enum { heat_conduction_sums = 1 };

PAIR(heat_conduction, fluid) {
    const lanes own = CONDUCTIVITY_OF(a, p);
#if MIXES_CONDUCTIVITIES
    const real other = b->thermal_conductivity;
    const lanes conductance = 4 * own * other * QUICK_INVERSE(own + other + REAL(1e-30));
#else
    const lanes conductance = 2 * own;
#endif
    sum[0] = MAD(conductance * p->slope, b->temperature_rise - a->temperature_rise, sum[0]);
}

#if HAS_HEATED_WALLS
PAIR(heat_conduction, wall) {
    const lanes conductance = 2 * b->holds_temperature * CONDUCTIVITY_OF(a, p);
    sum[0] = MAD(p->slope, MAD(conductance, b->ghost_rise - a->temperature_rise, b->heat_supply), sum[0]);
}
#endif

FINISH(heat_conduction) {
    const real conducted = k->slope_scale * sum[0] * REST_DENSITY(&a->record) / a->record.density;
    a->rate.temperature_change +=
        checked_rate(a, (conducted + a->record.heating) / a->detail.heat_capacity, k);
}
