// The instantaneous Kerr effect, D = eps0 (eps + chi3 |E|^2) E, at listed points (Taflove and Hagness,
// Computational Electrodynamics, 3rd edition, chapter 9). A point's state is the field that its nonlinear
// polarisation takes away. With that added back, the linear update gives u = E (1 + a |E|^2).

TERM_KERNEL(add_kerr_states) {
    const ulong address = points->addresses[point];
    VALUE_AT(address) += points->states[point];
}

TERM_KERNEL(take_kerr_states) {
    const ulong address = points->addresses[point];
    VALUE_AT(address) -= points->states[point];
}

// The mean square of another component, from its four nearest values. A point's kind is its `folds`. Bits 2 a
// and 2 a + 1 of those say that along axis a the lower or the upper value lies beyond a wall, and that the
// other stands in for it.
INLINE real mean_square(global const real *field, long4 strides, uint own, uint other, uint folds) {
    if (!HOLDS(ELECTRIC, other))
        return 0;
    const long along = ALONG(strides, own), across = ALONG(strides, other);
    const uint own_folds = folds >> 2 * own, other_folds = folds >> 2 * other;
    const long behind = own_folds & 1 ? along : 0, ahead = own_folds & 2 ? 0 : along;
    const long lower = other_folds & 1 ? 0 : -across, upper = other_folds & 2 ? -across : 0;
    const real4 values =
        (real4)(field[behind + lower], field[behind + upper], field[ahead + lower], field[ahead + upper]);
    const real4 squares = values * values;
    return REAL(0.25) * ((squares.x + squares.y) + (squares.z + squares.w));
}

// E is f u, where f + a |u|^2 f^3 = 1. Newton's method approaches f from above. In a real material its first
// or second round is exact to rounding.
kernel void find_kerr_states(FIELD_PARAMETERS, global const ulong *addresses, global const ushort *kinds,
                             global const real *weights, real scale, long4 strides, global real *states,
                             uint count) {
    const size_t point = get_global_id(0);
    if (point >= count)
        return;
    const ulong address = addresses[point], cell = address >> 5;
    const uint own = (uint)address & 7, next = NEXT(own), previous = PREVIOUS(own);
    const real linear = VALUE_AT(address);
    const real others = mean_square(FIELD_OF(next) + cell, strides, own, next, kinds[point]) +
                        mean_square(FIELD_OF(previous) + cell, strides, own, previous, kinds[point]);
    const real drive = scale * weights[point] * fma(linear, linear, others);
    const real settled = REAL_IS_DOUBLE ? REAL(1e-8) : REAL(2e-4);
    real share = 1, change = 1;
    for (int pass = 0; pass < 32 && change > settled * share; pass++) {
        const real gain = drive * share * share, before = share;
        share = fma(2 * gain, share, REAL(1.0)) / fma(REAL(3.0), gain, REAL(1.0));
        change = before - share;
    }
    const real gain = drive * share * share;
    states[point] = linear * gain / (1 + gain);
}
