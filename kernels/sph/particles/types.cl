// Types of every SPH program. The host puts DIMENSIONS, LANES, LIST_BLOCK and the rest of
// engine/sph/particles/programs.c before this file.

#define SPH_INLINE static inline __attribute__((always_inline))
#define SPH_PASTE(a, b) a##b
#define SPH_JOIN(a, b) SPH_PASTE(a, b)
#define FOR_EACH(index, count) _Pragma("unroll") for (int index = 0; index < (count); index++)
#define FOR_AXES(axis) FOR_EACH (axis, DIMENSIONS)

// SETS(STEP) applies STEP to the name of each set, and SOURCES to those that the set OWN reads. A set has the
// types `halo` and `local`, and the traits `index`, `is_integrated`, `variable_h`, `is_resized` and `size`,
// which is its spacing over the lattice's. HAS is for #if.
#define TRAIT(set, name) SPH_JOIN(set, _##name)
#define HAS(set, property) SPH_JOIN(set, _has_##property)
typedef TRAIT(OWN, halo) own_halo;
typedef TRAIT(OWN, local) own_local;

// Names the work-item's index, and ends those that only pad the launch.
#define TAKE_ITEM(name, count)                                                                               \
    const uint name = get_global_id(0);                                                                      \
    if (name >= (count))                                                                                     \
    return

// A position is a fixed-point fraction of its axis' range. Differences are exact anywhere, and on a
// periodic axis, whose range is the period, they wrap to the nearest image by themselves.
#if REAL_IS_DOUBLE
#define COORDINATE ulong
#define OFFSET long
#define SCALAR double
#else
#define COORDINATE uint
#define OFFSET int
#define SCALAR float
#endif
typedef COORDINATE coordinate;

// One value for each destination particle of a work-item.
typedef SPH_JOIN(SCALAR, LANES_SUFFIX) lanes;

// Clusters are vectors on a CPU, which a wrong guess at a branch holds up more than memory does.
#define HAS_VECTORS (LANES > 1)

#define DROPPED ULONG_MAX // the id of a row that the next sort removes
#define UNLISTED UINT_MAX

// As wm_cell_box in engine/parallel/bisection.h.
typedef struct {
    int low[3], high[3];
} cell_box;

// Mesa 22 gets the size of an array of arrays wrong, so what the host fills has arrays of structs instead.
typedef struct {
    ulong ends[2];
} interval;

// As wm_sph_window in engine/sph/particles/window.h.
typedef struct {
    interval side[3], stop[3], exit[3];
    cell_box owned;
    int cells[3], periodic[3];
    int origin[3], gap_start[3], gap[3], size[3];
} cell_window;

// Consecutive particles in one row of cells, which share a list of neighbours from each set.
typedef struct __attribute__((aligned(16))) {
    uint first;
    ushort count;
    ushort near_sets;       // a bit for each set that may have particles in the cells around
    uint listed[SET_COUNT]; // the length of each list
} cluster;

// For SETS: the cluster `members` then walks the cells.
#define UNLIST(set) members.listed[set##_index] = UNLISTED;

// As wm_sph_reductions in engine/sph/particles/state.h. The maxima are the bits of squares, which order as
// integers.
typedef struct {
    uint speed, acceleration, drift;
    uint signal, widest;
    uint sound, strained, in_contact;
    uint held;
    uint fault, fault_place[3];
    uint feature_fault;
} step_reductions;

enum { FAULT_NOT_FINITE = 1, FAULT_SPEED, FAULT_DENSITY };

SPH_INLINE void raise_to(volatile __global uint *maximum, real square) {
    // Nearly every particle fails the plain comparison and skips the atomic.
    const uint bits = as_uint((float)square);
    if (bits > *maximum)
        atomic_max(maximum, bits);
}

// The lists hold until a variable smoothing length has grown by this factor.
#define LISTED_GROWTH REAL(1.1)

SPH_INLINE real length_squared(const real *vector) {
    real sum = 0;
    FOR_AXES (axis)
        sum = fma(vector[axis], vector[axis], sum);
    return sum;
}

SPH_INLINE real metres_between(coordinate to, coordinate from, int axis, const sph_constants *k) {
    return (real)(OFFSET)(to - from) * k->unit[axis];
}

SPH_INLINE coordinate moved_by(coordinate from, real metres, int axis, const sph_constants *k) {
    return from + (coordinate)(OFFSET)rint(metres * k->inverse_unit[axis]);
}

// The weights, in this stage, of an earlier stage's rates and of its acceleration in the drift. The host
// multiplies in the step in double precision, which a kernel in that precision can do with the same result.
SPH_INLINE real2 weights_of(uint earlier, uint stage, __global const real *tableau, const sph_constants *k) {
#if REAL_IS_DOUBLE
    __global const real *row = tableau + 2 * MOST_STAGES * stage;
    return (real2)(k->step_size * row[earlier], k->step_size * k->step_size * row[MOST_STAGES + earlier]);
#else
    return (real2)(k->kept_weights[earlier], k->kept_drift_weights[earlier]);
#endif
}

// A list is made of runs: a row in .x, and in .y a bit for each of the 32 rows from there on, the highest
// first. Its length holds the number of its runs above that of its entries.
enum { LENGTH_OF_RUN = 1 << 20 };

// The runs of LIST_BLOCK clusters lie side by side, so that a warp reads one stretch of memory. Gives the
// index of a cluster's first; the next follow at intervals of LIST_BLOCK.
SPH_INLINE size_t list_start(uint cluster_index, uint list_runs) {
    return (size_t)(cluster_index / LIST_BLOCK) * list_runs * LIST_BLOCK + cluster_index % LIST_BLOCK;
}
