// The surface impedance of metal walls, at the components of H beside them (after Beggs, Luebbers, Yee and
// Kunz, IEEE Trans. Antennas Propag. 40, 1992, 49). wm_fdtd_skin_step has the equations. Their part in the
// new H is in its permeability, and the rest goes to the old H here. A state is a pole's current, as far as
// the H of the step before gave it.

enum { SKIN_POLES = 10 };

typedef struct skin_constants {
    real resistance, gains[SKIN_POLES], rates[SKIN_POLES];
} skin_constants;

TERM_KERNEL(skin) {
    const ulong address = points->addresses[point];
    global const skin_constants *own =
        (global const skin_constants *)points->constants + points->kinds[point];
    global real *states = points->states + SKIN_POLES * point;
    const real field = VALUE_AT(address), half_field = REAL(0.5) * field;
    real voltage = own->resistance * field;
    for (int pole = 0; pole < SKIN_POLES; pole++) {
        const real current = fma(own->rates[pole], half_field, states[pole]);
        voltage = fma(-own->gains[pole], current, voltage);
        states[pole] = fma(own->rates[pole], half_field - current, current);
    }
    VALUE_AT(address) = fma(-points->weights[point], voltage, field);
}
