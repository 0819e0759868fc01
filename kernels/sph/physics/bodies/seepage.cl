// No solid is sealed to one that it merely rests on. Particles do not fit a narrow gap, so the facets there
// get the hydrostatic pressure of the liquid at its rim. A free body's `heads` are that pressure at its
// reference point, and the share of the rim that is wet.

// What a facet knows of the solids near it.
typedef struct {
    real closure; // how far one that faces it keeps particles out
    bool is_near;
} facet_gap;

SPH_INLINE bool is_close(touch found) {
    return found.gap < REAL(1.5);
}

SPH_INLINE void narrow_gap(facet_gap *gap, facet own, touch found) {
    gap->is_near = gap->is_near || is_close(found);
    if (found.is_before && inner(own.normal, found.normal) < REAL(-0.7))
        gap->closure = larger(gap->closure, 1 - ramp(found.gap, 1, REAL(1.5)));
}

// Adds the facet to its body's rim, and gives the pressure in its gap. `arm` leads there from the reference
// point.
SPH_INLINE real seep(facet_gap gap, real area, real pressure, real fluid_sum, real3 arm,
                     __global const real *heads, __global long *words, const sph_constants *k,
                     const body_shared *n) {
    if (!gap.is_near)
        return 0;
    const real3 falling = VECTOR(n->period) > (real3)0 ? (real3)0 : VECTOR(k->gravity);
    const real weight = k->rest_density * inner(falling, arm), wet = ramp(fluid_sum, REAL(0.1), REAL(0.25));
    // The pressure of a particle that is caught in the gap would spread over it, and throw the body off.
    const real rim = area * (1 - gap.closure);
    commit_word(words + RIM_AREA, to_word(rim));
    commit_word(words + RIM_WETNESS, to_word(rim * wet));
    commit_word(words + RIM_HEAD,
                to_word(rim * wet * (pressure - k->pressure_datum - weight) / k->bulk_modulus));
    const real seeping = fma(heads[1], weight, heads[0]);
    return gap.closure * (n->has_free_surface != 0 ? larger(seeping, 0) : seeping);
}

// Liquid seeps slowly. Heads that followed the splashes at the rim would throw the body off, and so feed
// them.
SPH_INLINE void follow_head(__global const long *words, __global real *heads, const sph_constants *k) {
    const real share = words[RIM_AREA] > 0 ? 1 / from_word(words[RIM_AREA]) : 0;
    const real kept = share > 0 && heads[1] > 0
                          ? larger(1 - k->step_size * k->sound_speed / (100 * k->stiff_length), 0)
                          : 0;
    heads[0] = kept * heads[0] + (1 - kept) * from_word(words[RIM_HEAD]) * k->bulk_modulus * share;
    heads[1] = kept * heads[1] + (1 - kept) * from_word(words[RIM_WETNESS]) * share;
}
