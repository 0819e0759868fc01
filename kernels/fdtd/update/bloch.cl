// Bloch's theorem, F(r + R) = exp(i k.R) F(r), for ghosts that have just been copied from a period away. The
// twin's arrays hold the imaginary part.
kernel void turn_ghosts(FIELD_PARAMETERS, global real *twin_Ex, global real *twin_Ey, global real *twin_Ez,
                        global real *twin_Hx, global real *twin_Hy, global real *twin_Hz,
                        global const ulong *addresses, global const uchar *shifts, global const real2 *phases,
                        uint count) {
    const size_t ghost = get_global_id(0);
    if (ghost >= count)
        return;
    const ulong address = addresses[ghost];
    const uint component = (uint)address & 7;
    global real *twin = component < 3 ? (component == 0   ? twin_Ex
                                         : component == 1 ? twin_Ey
                                                          : twin_Ez)
                                      : (component == 3   ? twin_Hx
                                         : component == 4 ? twin_Hy
                                                          : twin_Hz);
    const real2 phase = phases[shifts[ghost]], value = (real2)(VALUE_AT(address), twin[address >> 5]);
    VALUE_AT(address) = fma(phase.x, value.x, -phase.y * value.y);
    twin[address >> 5] = fma(phase.x, value.y, phase.y * value.x);
}
