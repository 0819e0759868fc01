// The poles' own kernels. Most of their work is done in the update, by kernels/fdtd/update/poles.cl.

#define POLAR_GRID                                                                                           \
    {                                                                                                        \
        .fields = {{Ex, Ey, Ez}}, .blocks = blocks, .coefficients = coefficients, .shape = layout,           \
        .poles = POLE_ARRAYS(pole_states)                                                                    \
    }

kernel void deferred_poles(EACH_FIELD(WRITTEN, E, ), MEDIUM_PARAMETERS, POLE_PARAMETERS(WRITTEN),
                           global const ulong *addresses, uint count, int takes, int advances) {
    const grid g = POLAR_GRID;
    if (get_global_id(0) < count)
        finish_poles(&g, Ex, Ey, Ez, addresses[get_global_id(0)], takes, advances);
}

// A pair has the places of a change of polarisation. One with its top bit set lies in the message.
kernel void copy_pole_states(global real *pole_states, global real *message, global const ulong2 *pairs,
                             uint count) {
    if (get_global_id(0) >= count)
        return;
    const ulong2 pair = pairs[get_global_id(0)];
    global real *from = pair.x >> 63 ? message + (pair.x << 1 >> 1) : pole_states + pair.x;
    global real *to = pair.y >> 63 ? message + (pair.y << 1 >> 1) : pole_states + pair.y;
    to[0] = from[0];
    to[pair.y >> 63 ? 1 : UNIT_RUN * LANES] = from[pair.x >> 63 ? 1 : UNIT_RUN * LANES];
}

// A pole is a spring with a mass, or for a relaxation without one; a lumped part's capacitor and inductor are
// the same. With `coupling` 1 the motion counts as the product of the last change and the next, which the
// steps conserve. With 0 it is a square, and a pole of negative strength counts as one of positive.
INLINE lanes energy_of_pole(recurrence of, pole_state state, lanes share, lanes e, real coupling) {
    const lanes strength = share * (of.drive + of.immediate), spring = of.restoring * state.polarisation,
                force = of.drive * share * e - spring,
                mass = of.retained == 0 ? (lanes)(0) : (1 + of.retained) / 2,
                twice = mass * state.change * (state.change - coupling * force) + spring * state.polarisation;
    return strength == 0 ? (lanes)(0) : twice / (coupling != 0 ? strength : fabs(strength));
}

kernel void pole_energy(EACH_FIELD(READ, E, ), MEDIUM_PARAMETERS, POLE_PARAMETERS(WRITTEN),
                        ENERGY_PARAMETERS) {
    const grid g = POLAR_GRID;
    exact_sum sum;
    exact_sum_clear(&sum);
    FOR_SHARED_SITES(i, j, k, sites) {
        const site at = site_at(&g, i, j, k);
        uint unit = NUMBER_IN(first_unit_at(&g, at));
        if (unit == 0)
            continue;
        lanes energy = 0;
        for (uint pole = g.poles.starts[SLOT_OF(at)]; pole < g.poles.starts[SLOT_OF(at) + 1]; pole++, unit++)
            FOR_ELECTRIC(component) {
                const uint kind = g.poles.kinds[pole];
                const recurrence of =
                    kind & DAMPED ? damped_recurrence(&g, kind, component) : plain_recurrence(&g, kind);
                energy += share_of(&g, weights, ELECTRIC, component, at) *
                          energy_of_pole(of, stored_state(&g, kind, unit, component),
                                         share_of_pole(&g, pole, component),
                                         value_of(&g, ELECTRIC, component, at), coupling);
            }
        add_vector(&sum, energy);
    }
    exact_sum_commit(sums + row * EXACT_SUM_WORDS, &sum);
}
