// Work on listed points: sources, poles, halos and probes. It costs nothing where there are none.

// Point p has the terms from starts[p] up to starts[p + 1], each a weight times a column of the signals.
typedef struct current_list {
    global const ulong *addresses;
    global const uint *starts, *columns;
    global const real *weights;
} current_list;

#define CURRENT_PARAMETERS(prefix)                                                                           \
    global const ulong *prefix##addresses, global const uint *prefix##starts,                                \
        global const uint *prefix##columns, global const real *prefix##weights
#define CURRENT_LIST(prefix)                                                                                 \
    { prefix##addresses, prefix##starts, prefix##columns, prefix##weights }

INLINE void add_current(FIELD_PARAMETERS, const current_list *list, size_t point,
                        global const real *signals) {
    const ulong address = list->addresses[point];
    real value = VALUE_AT(address);
    for (uint term = list->starts[point]; term < list->starts[point + 1]; term++)
        value = fma(list->weights[term], signals[list->columns[term]], value);
    VALUE_AT(address) = value;
}

kernel void add_currents(FIELD_PARAMETERS, CURRENT_PARAMETERS(), uint count, global const real *signals,
                         uint row) {
    const current_list list = CURRENT_LIST();
    if (get_global_id(0) < count)
        add_current(FIELD_ARGUMENTS, &list, get_global_id(0), signals + row);
}

// A term's state is the change of its polarisation in the coming step, and the polarisation.
// wm_fdtd_recurrence explains the coefficients.
typedef struct pole_list {
    global const ulong *addresses;
    global const uint *starts;
    global const real *curl_weights;
    global const ushort *poles;
    global const real *shares;
    global const real4 *recurrences;
    global real2 *states;
} pole_list;

#define POLE_PARAMETERS                                                                                      \
    global const ulong *addresses, global const uint *starts, global const real *curl_weights,               \
        global const ushort *poles, global const real *shares, global const real4 *recurrences,              \
        global real2 *states
#define POLE_LIST                                                                                            \
    { addresses, starts, curl_weights, poles, shares, recurrences, states }

// Takes the poles' currents from the new E, then advances them by auxiliary differential equations (Taflove
// and Hagness, Computational Electrodynamics, 3rd edition, chapter 9).
INLINE void advance_poles_at(FIELD_PARAMETERS, const pole_list *list, size_t point) {
    const ulong address = list->addresses[point];
    const uint first = list->starts[point], end = list->starts[point + 1];
    real current = 0;
    for (uint term = first; term < end; term++)
        current += list->states[term].x;
    const real field = fma(-list->curl_weights[point], current, VALUE_AT(address));
    VALUE_AT(address) = field;
    for (uint term = first; term < end; term++) {
        const real4 recurrence = list->recurrences[list->poles[term]];
        const real2 state = list->states[term];
        const real drive = list->shares[term] * field;
        const real polarisation = fma(recurrence.w, drive, state.y + state.x);
        const real change =
            fma(recurrence.x, state.x, fma(recurrence.y, drive, -recurrence.z * polarisation));
        list->states[term] = (real2)(change, polarisation);
    }
}

kernel void advance_poles(FIELD_PARAMETERS, POLE_PARAMETERS, uint count) {
    const pole_list list = POLE_LIST;
    if (get_global_id(0) < count)
        advance_poles_at(FIELD_ARGUMENTS, &list, get_global_id(0));
}

// The first `sent` values go into the message. The rest wrap round a periodic side to `targets`.
kernel void pack_halo(FIELD_PARAMETERS, global const ulong *addresses, global const ulong *targets, uint sent,
                      uint count, global real *message) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    const ulong address = addresses[index];
    const real value = VALUE_AT(address);
    if (index < sent) {
        message[index] = value;
    } else {
        const ulong target = targets[index - sent];
        VALUE_AT(target) = value;
    }
}

kernel void unpack_halo(FIELD_PARAMETERS, global const ulong *addresses, uint count,
                        global const real *message) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    const ulong address = addresses[index];
    VALUE_AT(address) = message[index];
}

kernel void sample_points(FIELD_PARAMETERS, global const ulong *addresses, uint count, global real *samples,
                          ulong row) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    const ulong address = addresses[index];
    samples[row + index] = VALUE_AT(address);
}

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
