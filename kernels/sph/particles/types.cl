// Types of every SPH program. The host puts DIMENSIONS, LANES, SHARE, LIST_BLOCK and the structs of
// engine/sph/step/code_generation.c before this file.

#define SPH_INLINE static inline __attribute__((always_inline))
#define SPH_PASTE(a, b) a##b
#define SPH_JOIN(a, b) SPH_PASTE(a, b)
#define FOR_AXES(axis) _Pragma("unroll") for (int axis = 0; axis < DIMENSIONS; axis++)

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
    uint first, count;
    uint listed[2];
} cluster;

// Every fluid particle starts from one lattice cell, and its rest density is its mass over that volume. These
// take a record or the lanes of one. On NVIDIA even a product with 1 costs time, so pairs use BY_MASS_SHARE.
#if MIXES_DENSITIES
#define REST_DENSITY(record) ((record)->rest_density)
#define MASS_SHARE(record) ((record)->rest_density * k->inverse_rest_density)
#define BY_MASS_SHARE(value, record) ((value)*MASS_SHARE(record))
#else
#define REST_DENSITY(record) k->rest_density
#define MASS_SHARE(record) 1
#define BY_MASS_SHARE(value, record) (value)
#endif

// A gas particle's lists hold until its smoothing length has grown by this factor.
#define LISTED_GROWTH REAL(1.1)

SPH_INLINE real metres_between(coordinate to, coordinate from, int axis, const sph_numbers *k) {
    return (real)(OFFSET)(to - from) * k->unit[axis];
}

SPH_INLINE coordinate moved_by(coordinate from, real metres, int axis, const sph_numbers *k) {
    return from + (coordinate)(OFFSET)rint(metres * k->inverse_unit[axis]);
}

// The weights, in this stage, of an earlier stage's rates and of its acceleration in the drift. The host
// multiplies in the step in double precision, which a kernel in that precision can do with the same result.
SPH_INLINE real2 weights_of(uint earlier, uint stage, __global const real *tableau, const sph_numbers *k) {
#if REAL_IS_DOUBLE
    __global const real *row = tableau + 2 * MOST_STAGES * stage;
    return (real2)(k->step_size * row[earlier], k->step_size * k->step_size * row[MOST_STAGES + earlier]);
#else
    return (real2)(k->kept_weights[earlier], k->kept_drift_weights[earlier]);
#endif
}

// Lists are stored in fours, those of LIST_BLOCK clusters side by side, so that a warp reads one run.
// Gives the index of a cluster's first four; the next follow at intervals of LIST_BLOCK.
SPH_INLINE size_t list_start(uint cluster_index, uint list_quads) {
    return (size_t)(cluster_index / LIST_BLOCK) * list_quads * LIST_BLOCK + cluster_index % LIST_BLOCK;
}
