// Euler's equations in a form that conserves momentum and energy pair by pair:
//   m dv / dt = sum (push_a F_a + push_b F_b) x_ab        m du / dt = -push_a sum F_a v_ab . x_ab
// Shocks get the viscosity of Monaghan 1997, limited in shear as in Balsara 1995, and heat is conducted at
// the pair's relative speed (Price 2008; Wadsley et al. 2008). A wall pushes back with the particle's own
// pressure.
enum {
    GAS_FORCE = 0,
    GAS_CURL = DIMENSIONS,
    GAS_SQUEEZE = GAS_CURL + (DIMENSIONS == 3 ? 3 : 1),
    GAS_SIZE,
    GAS_HEATING,
    GAS_SIGNAL,
    gas_dynamics_sums
};

PAIR(gas_dynamics, fluid) {
    const lanes nearing = approach(p, a->velocity, b->velocity);
    const lanes speed = nearing * QUICK_INVERSE(p->distance + REAL(1e-6) * k->spacing),
                closing = positive_part(speed);
    const lanes own_factor = p->share * p->own_factor;
    const lanes sound = REAL(0.5) * (a->sound_speed + b->sound_speed);
    // V_a V_b F times a density.
    const lanes contact = a->rest_density * QUICK_INVERSE(a->density) * k->gradient_scale *
                          p->gradient_factor * harmonic_mean(a->density, b->density);
    const lanes shock = k->shock_viscosity * REAL(0.5) * (a->limiter + b->limiter) * MAD(closing, 2, sound) *
                        closing * contact;
    add_along(p, MAD(a->push, own_factor, b->push * p->share * p->other_factor) + shock, sum + GAS_FORCE);
    const lanes conduction = k->shock_viscosity * fabs(speed) * contact * p->distance;
    sum[GAS_HEATING] += MAD(conduction, b->thermal_energy - a->thermal_energy, REAL(0.5) * shock * nearing);
    sum[GAS_SQUEEZE] = MAD(own_factor, nearing, sum[GAS_SQUEEZE]);
    sum[GAS_SIZE] = MAD(own_factor, p->distance_squared, sum[GAS_SIZE]);
#pragma unroll
    for (int first = 0; first < GAS_SQUEEZE - GAS_CURL; first++) {
        const int second = (first + 1) % DIMENSIONS;
        sum[GAS_CURL + first] +=
            own_factor * ((b->velocity[first] - a->velocity[first]) * p->separation[second] -
                          (b->velocity[second] - a->velocity[second]) * p->separation[first]);
    }
    const lanes signal = p->w > 0 ? MAD(closing, 2, sound) : (lanes)0;
    sum[GAS_SIGNAL] = signal > sum[GAS_SIGNAL] ? signal : sum[GAS_SIGNAL];
}

PAIR(gas_dynamics, wall) {
    const real still[DIMENSIONS] = {0};
    const lanes factor = p->share * p->own_factor * PER_VOLUME(SHARPNESS(a));
    add_along(p, 2 * a->push * factor, sum + GAS_FORCE);
    sum[GAS_SQUEEZE] = MAD(2 * factor, approach(p, a->velocity, still), sum[GAS_SQUEEZE]);
    sum[GAS_SIZE] = MAD(factor, p->distance_squared, sum[GAS_SIZE]);
}

FINISH(gas_dynamics) {
    const real per_mass = 1 / a->halo.rest_density, length = a->halo.smoothing_length;
    FOR_AXES (axis)
        a->rate.velocity[axis] += per_mass * sum[GAS_FORCE + axis];
    a->rate.thermal_energy += per_mass * fma(a->halo.push, sum[GAS_SQUEEZE], sum[GAS_HEATING]);
    if (sum[GAS_SIZE] > 0)
        a->rate.smoothing_length -= length * sum[GAS_SQUEEZE] / sum[GAS_SIZE];
    real curl = 0;
    for (int index = GAS_CURL; index < GAS_SQUEEZE; index++)
        curl = fma(sum[index], sum[index], curl);
    const real squeeze = fabs(sum[GAS_SQUEEZE]) + REAL(1e-4) * sum[GAS_SIZE] * a->halo.sound_speed / length;
    a->halo.limiter = curl > 0 ? squeeze / (squeeze + sqrt(curl)) : 1;
    a->locals.signal_speed = sum[GAS_SIGNAL];
}
