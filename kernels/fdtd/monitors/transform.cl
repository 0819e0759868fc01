// Adds one sample to the running Fourier transforms of the listed points. Bits 3 and 4 of an address may name
// an axis, from 1, along which the value is averaged with the one before it. From `row` on, `phasors` holds
// those of E and then those of H, which is half a step older. On a GPU each frequency has its own work item.
kernel void add_to_transforms(FIELD_PARAMETERS, global const ulong *addresses, uint count, long4 strides,
                              global const real2 *restrict phasors, uint row, uint frequency_count,
                              global real2 *restrict transforms) {
    const size_t item = get_global_id(0);
    const size_t point = WHOLE_ROWS ? item : item / frequency_count;
    if (point >= count)
        return;
    const ulong address = addresses[point];
    const uint component = (uint)address & 7, axis = (uint)address >> 3 & 3;
    // A chain of conditions becomes a switch on two bits, which Oclgrind runs wrongly.
    const long back = (axis == 1) * strides.x + (axis == 2) * strides.y + (axis == 3) * strides.z;
    global const real *field = FIELD_OF(component) + (address >> 5);
    const real value = REAL(0.5) * (field[0] + field[-back]);
    phasors += row + (component < 3 ? 0 : frequency_count);
    transforms += point * frequency_count;
    const uint first = (uint)(WHOLE_ROWS ? 0 : item - point * frequency_count);
    const uint end = WHOLE_ROWS ? frequency_count : first + 1;
    for (uint frequency = first; frequency < end; frequency++)
        transforms[frequency] = fma((real2)(value), phasors[frequency], transforms[frequency]);
}
