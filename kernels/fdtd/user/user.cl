// What a case's own calcs on a grid run with. engine/fdtd/user/code.c writes a kernel for each kind of site.

// As wm_fdtd_user_range in engine/fdtd/user/state.h: a box of indices, and where a field's array keeps it.
typedef struct {
    long origin, row, plane;
    int size[3], table_start[3];
} user_range;

// For one index along an axis. Entry 0 belongs to its node, and entry 1 to the place half a cell further.
// The weights interpolate to there from the two places of the other kind on either side.
typedef struct {
    real position[2];
    real weights[2 * 2];
} axis_entry;

#define FIND_SITE(at)                                                                                        \
    const int index[3] = {(int)get_global_id(0), (int)get_global_id(1), (int)get_global_id(2)};              \
    if (index[0] >= range.size[0] || index[1] >= range.size[1] || index[2] >= range.size[2])                 \
        return;                                                                                              \
    const long at = range.origin + index[0] + index[1] * range.row + index[2] * range.plane

#define ENTRY(axis) table[range.table_start[axis] + index[axis]]

// `from` and `to` have a bit for each axis along which the field, and the site, lie between the nodes.
static inline __attribute__((always_inline)) real
interpolate(global const real *field, uint from, uint to, const axis_entry *entries, long row, long plane) {
    const long strides[3] = {1, row, plane};
    real sum = 0;
#pragma unroll
    for (uint corner = 0; corner < 8; corner++) {
        if (corner & ~(from ^ to))
            continue;
        real weight = 1;
        long offset = 0;
#pragma unroll
        for (uint axis = 0; axis < 3; axis++)
            if ((from ^ to) >> axis & 1) {
                const int side = corner >> axis & 1, between = to >> axis & 1;
                weight *= entries[axis].weights[2 * between + side];
                offset += (side + between - 1) * strides[axis];
            }
        // Beyond a wall lies another row, or a ghost that nothing fills.
        sum += weight != 0 ? weight * field[offset] : 0;
    }
    return sum;
}

static inline real checked(real value, uint calc, global uint *fault) {
    if (!isfinite(value))
        atomic_max(fault, calc);
    return value;
}

// The new E waits in another array until no site reads the old one.
kernel void take_new_field(user_range range, global const real *from, global real *field) {
    FIND_SITE(at);
    field[at] = from[at];
}

// As sample_points, with a property's components in place of those of E.
kernel void sample_property(global const real *x, global const real *y, global const real *z,
                            global const ulong *addresses, uint count, global real *samples, uint row) {
    const size_t point = get_global_id(0);
    if (point >= count)
        return;
    const ulong address = addresses[point];
    samples[row * count + point] = (address & 2 ? z : address & 1 ? y : x)[address >> 5];
}
