// Bloch's theorem, F(r + R) = exp(i k.R) F(r), for ghosts that have just been copied from a period away. The
// second set of arrays holds the imaginary part.
kernel void apply_bloch_phases(FIELD_PARAMETERS, global real *imag_Ex, global real *imag_Ey,
                               global real *imag_Ez, global real *imag_Hx, global real *imag_Hy,
                               global real *imag_Hz, global const ulong *addresses,
                               global const uchar *shifts, global const real2 *phases, uint count) {
    const size_t ghost = get_global_id(0);
    if (ghost >= count)
        return;
    const ulong address = addresses[ghost];
    global real *imaginary = value_in(imag_Ex, imag_Ey, imag_Ez, imag_Hx, imag_Hy, imag_Hz, address);
    const real2 phase = phases[shifts[ghost]], value = (real2)(VALUE_AT(address), *imaginary);
    VALUE_AT(address) = fma(phase.x, value.x, -phase.y * value.y);
    *imaginary = fma(phase.x, value.y, phase.y * value.x);
}
