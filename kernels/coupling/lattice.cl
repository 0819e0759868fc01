// The lattice that particles and grid meet on. Node i lies at i + 1/2 along each axis. Its values are whole
// numbers, so their sums do not depend on the order of the terms or on who adds them.

// As wm_lattice_patch in engine/coupling/lattice.h: the nodes that one partition holds.
typedef struct {
    int first[3], end[3];
    int nodes[3], periodic[3];
} lattice_patch;

#define LATTICE_INLINE static inline __attribute__((always_inline))
#define EACH_AXIS(axis) for (int axis = 0; axis < DIMENSIONS; axis++)
#define STENCIL_NODES (DIMENSIONS == 3 ? 27 : 9)

// Few work items share the terms of a sum, so that few commit. The members of a group take neighbouring
// terms.
#define FOR_OWN_TERMS(term, count)                                                                           \
    for (size_t each = ((count) + get_num_groups(0) - 1) / get_num_groups(0),                                \
                term = get_group_id(0) * each + get_local_id(0),                                             \
                end = min((ulong)((get_group_id(0) + 1) * each), (ulong)(count));                            \
         term < end; term += get_local_size(0))

// The channels of the liquid are each times its volume: 1, the susceptibility beyond all poles, the loss
// factor of conduction, and the strength of each Debye pole.
enum { VOLUME, SUSCEPTIBILITY, CONDUCTION, FIRST_POLE, LIQUID_CHANNELS = FIRST_POLE + POLES };
// Those of the absorption are shares of the totals of loss factor times |E|^2, and of the loss factor alone.
// Each component of E has its own pair, since they meet a surface at different places.
enum { POWER, LOSSINESS, POWER_PAIR };
#define POWER_CHANNEL(node, slot, channel) (((node)*SLOT_COUNT + (slot)) * POWER_PAIR + (channel))
#define LIQUID_ONE REAL(1073741824.0)
#define POWER_ONE REAL(1152921504606846976.0)

// The constants begin with these for each pole. The last two are the permittivity for a strength of 1.
enum { POLE_RATE, POLE_REAL, POLE_IMAGINARY, POLE_CONSTANTS };

LATTICE_INLINE real2 permittivity_of(const real *liquid, global const real *constants) {
    real2 sum = (real2)(1 + liquid[SUSCEPTIBILITY], liquid[CONDUCTION]);
    for (int pole = 0; pole < POLES; pole++)
        sum += liquid[FIRST_POLE + pole] * (real2)(constants[POLE_CONSTANTS * pole + POLE_REAL],
                                                   constants[POLE_CONSTANTS * pole + POLE_IMAGINARY]);
    return sum;
}

typedef struct {
    long node; // its place in the patch; -1 if that lacks it
    real weight, slope[DIMENSIONS];
} lattice_tap;

// One of the nodes around a place, with the quadratic B-spline or else the linear one. Beyond the lattice
// lies its periodic or its mirror image, so a liquid stays full up to the sides of its domain.
LATTICE_INLINE lattice_tap tap_at(const real *place, int number, bool quadratic, const lattice_patch *patch) {
    lattice_tap tap = {0, 1, {0}};
    long stride = 1;
    bool held = true;
    EACH_AXIS(axis)
    tap.slope[axis] = 1;
    EACH_AXIS(axis) {
        const int nodes = patch->nodes[axis], nearest = clamp((int)place[axis], 0, nodes - 1);
        const int side = number % 3 - 1;
        const real offset = place[axis] - (real)nearest - REAL(0.5), towards = (real)side * offset;
        const real curved = side == 0 ? REAL(0.75) - offset * offset
                                      : REAL(0.5) * (REAL(0.5) + towards) * (REAL(0.5) + towards);
        const real straight = side == 0 ? 1 - fabs(offset) : fmax(towards, REAL(0.0));
        const real weight = quadratic ? curved : straight;
        const real slope = side == 0 ? -2 * offset : (real)side * (REAL(0.5) + towards);
        tap.weight *= weight;
        EACH_AXIS(other)
        tap.slope[other] *= other == axis ? slope : weight;
        const int index =
            patch->periodic[axis] ? (nearest + side + nodes) % nodes : clamp(nearest + side, 0, nodes - 1);
        held = held && index >= patch->first[axis] && index < patch->end[axis];
        tap.node += stride * (index - patch->first[axis]);
        stride *= patch->end[axis] - patch->first[axis];
        number /= 3;
    }
    tap.node = held ? tap.node : -1;
    return tap;
}

// Adds a term that is not negative. OpenCL 1.2 has only 32-bit atomics, so whoever wraps the low half
// carries.
LATTICE_INLINE void add_to_node(global ulong *sum, real term) {
    volatile global uint *halves = (volatile global uint *)sum;
    const ulong whole = (ulong)rint(term);
    const uint low = (uint)whole;
    uint high = (uint)(whole >> 32);
    if (low != 0)
        high += atomic_add(halves, low) + low < low;
    if (high != 0)
        atomic_add(halves + 1, high);
}
