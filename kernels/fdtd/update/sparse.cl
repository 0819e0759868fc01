// Work on listed points: sources, material terms and probes. It costs nothing where there are none.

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

// The points of a material term. For a term with a key, `scale` times a point's weight is the key's value
// over the permittivity there, in the units of the arrays.
typedef struct term_points {
    global const ulong *addresses; // of each point, as are the next three
    global const real *weights;
    global const ushort *kinds;
    global real *states;
    global const real *constants;
    real scale;
} term_points;

#define TERM_PARAMETERS(prefix)                                                                              \
    global const ulong *prefix##addresses, global const real *prefix##weights,                               \
        global const ushort *prefix##kinds, global real *prefix##states,                                     \
        global const real *prefix##constants, real prefix##scale
#define TERM_POINTS(prefix)                                                                                  \
    { prefix##addresses, prefix##weights, prefix##kinds, prefix##states, prefix##constants, prefix##scale }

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

kernel void sample_points(FIELD_PARAMETERS, global const ulong *addresses, uint count, global real *samples,
                          ulong row) {
    const size_t index = get_global_id(0);
    if (index >= count)
        return;
    const ulong address = addresses[index];
    samples[row + index] = VALUE_AT(address);
}
