// Work on listed points: sources, material terms, halos and probes. It costs nothing where there are none.

// Point p has the entries from starts[p] up to starts[p + 1], each a weight times a column of the signals.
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
    for (uint entry = list->starts[point]; entry < list->starts[point + 1]; entry++)
        value = fma(list->weights[entry], signals[list->columns[entry]], value);
    VALUE_AT(address) = value;
}

kernel void add_currents(FIELD_PARAMETERS, CURRENT_PARAMETERS(), uint count, global const real *signals,
                         uint row) {
    const current_list list = CURRENT_LIST();
    if (get_global_id(0) < count)
        add_current(FIELD_ARGUMENTS, &list, get_global_id(0), signals + row);
}

// The points of a material term. With `starts`, point p has the entries from starts[p] up to starts[p + 1];
// otherwise it has entry p alone. For a term with a key, `scale` times a point's weight is the key's value
// over the permittivity there, in the units of the arrays.
typedef struct term_points {
    global const ulong *addresses; // of each point, as are the next two
    global const uint *starts;
    global const real *weights;
    global const ushort *kinds; // of each entry, as are the next two
    global const real *shares;
    global real *states;
    global const real *constants;
    real scale;
} term_points;

#define TERM_PARAMETERS(prefix)                                                                              \
    global const ulong *prefix##addresses, global const uint *prefix##starts,                                \
        global const real *prefix##weights, global const ushort *prefix##kinds,                              \
        global const real *prefix##shares, global real *prefix##states,                                      \
        global const real *prefix##constants, real prefix##scale
#define TERM_POINTS(prefix)                                                                                  \
    {                                                                                                        \
        prefix##addresses, prefix##starts, prefix##weights, prefix##kinds, prefix##shares, prefix##states,   \
            prefix##constants, prefix##scale                                                                 \
    }

// Heads the work on one `point` of `points`. It becomes the kernel NAME, and the function NAME_at for a
// sweep.
#define TERM_KERNEL(NAME)                                                                                    \
    INLINE void NAME##_at(FIELD_PARAMETERS, const term_points *points, size_t point);                        \
    kernel void NAME(FIELD_PARAMETERS, TERM_PARAMETERS(), uint count) {                                      \
        const term_points points = TERM_POINTS();                                                            \
        if (get_global_id(0) < count)                                                                        \
            NAME##_at(FIELD_ARGUMENTS, &points, get_global_id(0));                                           \
    }                                                                                                        \
    INLINE void NAME##_at(FIELD_PARAMETERS, const term_points *points, size_t point)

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
