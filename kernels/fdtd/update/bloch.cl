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
    const uint component = (uint)address & 7;
    global real *imaginary = component < 3 ? (component == 0   ? imag_Ex
                                              : component == 1 ? imag_Ey
                                                               : imag_Ez)
                                           : (component == 3   ? imag_Hx
                                              : component == 4 ? imag_Hy
                                                               : imag_Hz);
    const real2 phase = phases[shifts[ghost]], value = (real2)(VALUE_AT(address), imaginary[address >> 5]);
    VALUE_AT(address) = fma(phase.x, value.x, -phase.y * value.y);
    imaginary[address >> 5] = fma(phase.x, value.y, phase.y * value.x);
}
