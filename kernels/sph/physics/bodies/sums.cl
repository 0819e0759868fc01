// What the partitions add up for the bodies at each stage. A term is scaled to about 1 or less and becomes an
// integer before any addition, so no order matters.

// As in engine/sph/physics/bodies/state.h. Each body has a wrench, a force and then a torque over its radius;
// a paddle keeps its gauge there. Those of seepage.cl follow. Behind them each free body has the words of its
// contact with each solid.
enum { WRENCH_WORDS = 6, RIM_AREA = WRENCH_WORDS, RIM_WETNESS, RIM_HEAD, BODY_WORDS };
enum {
    CONTACT_DEPTH,
    CONTACT_DEPTH_SQUARED,
    CONTACT_SPRING,
    CONTACT_DAMPER = CONTACT_SPRING + WRENCH_WORDS,
    CONTACT_FRICTION = CONTACT_DAMPER + WRENCH_WORDS,
    CONTACT_WORDS = CONTACT_FRICTION + WRENCH_WORDS
};

typedef struct {
    real3 force, torque;
} wrench;

SPH_INLINE long to_word(real term) {
    return convert_long_sat_rte(term * REAL(0x1p40f));
}

SPH_INLINE real from_word(long word) {
    return (real)word * REAL(0x1p-40f);
}

// OpenCL 1.2 has only 32-bit atomics, so whoever wraps the low half carries.
SPH_INLINE void commit_word(__global long *word, long term) {
    volatile __global uint *halves = (volatile __global uint *)word;
    const uint low = (uint)term;
    uint high = (uint)((ulong)term >> 32);
    if (low != 0)
        high += atomic_add(halves, low) + low < low;
    if (high != 0)
        atomic_add(halves + 1, high);
}

SPH_INLINE void add_wrench(long *words, real3 force, real3 arm) {
    const real3 torque = outer(arm, force);
    for (int axis = 0; axis < 3; axis++) {
        words[axis] += to_word(along(force, axis));
        words[3 + axis] += to_word(along(torque, axis));
    }
}

// Leaves the terms at 0.
SPH_INLINE void commit_words(__global long *words, long *terms, int count) {
    for (int index = 0; index < count; index++) {
        commit_word(words + index, terms[index]);
        terms[index] = 0;
    }
}

SPH_INLINE wrench wrench_in(__global const long *words, real scale, real radius) {
    real values[WRENCH_WORDS];
    for (int index = 0; index < WRENCH_WORDS; index++)
        values[index] = scale * from_word(words[index]);
    return (wrench){VECTOR(values), radius * VECTOR(values + 3)};
}

// Of two free bodies, the earlier keeps their contact.
SPH_INLINE bool keeps_contact(uint solid, uint other, __global const body_constants *bodies) {
    return bodies[solid].kind == FREE && (other >= BODY_COUNT || bodies[other].kind != FREE || solid < other);
}

SPH_INLINE size_t contact_index(__global const body_constants *keeper, uint other) {
    return (size_t)keeper->free_rank * SOLID_COUNT + other;
}

SPH_INLINE size_t contact_start(__global const body_constants *keeper, uint other) {
    return BODY_COUNT * BODY_WORDS + contact_index(keeper, other) * CONTACT_WORDS;
}

SPH_INLINE real3 lever_of(__global const wall_local *locals, __global const body_constants *body,
                          const sph_constants *k) {
    coordinate home[DIMENSIONS];
    FOR_AXES (axis)
        home[axis] = locals->home[axis];
    return place_of(home, k) - VECTOR(body->reference);
}

#define PADDED(array) ((real3)((array)[0], (array)[1], DIMENSIONS == 3 ? (array)[DIMENSIONS - 1] : 0))

SPH_INLINE real3 couple_of(__global const wall_local *locals) {
    return DIMENSIONS == 3 ? PADDED(locals->load_couple) : (real3)(0, 0, locals->load_couple[0]);
}

// The fluid's wrench on each free body. Work-items stride over the wet clusters, so that few commit.
__kernel void sum_wrenches(SCENE_ARGUMENTS, uint cluster_count, __global const cluster *clusters,
                           __global const wall_local *local_fields, __global long *sums) {
    long terms[WRENCH_WORDS] = {0};
    uint summed = 0;
    FOR_CLUSTERED_ROWS (row) {
        const uint solid = local_fields[row].solid;
        if (solid >= BODY_COUNT || bodies[solid].kind != FREE)
            continue;
        if (solid != summed)
            commit_words(sums + summed * BODY_WORDS, terms, WRENCH_WORDS);
        summed = solid;
        const real3 arm = turned(TURN(poses + solid), lever_of(local_fields + row, bodies + solid, &kc));
        add_wrench(terms, PADDED(local_fields[row].load) / shared.load_unit, arm / bodies[solid].radius);
        for (int axis = 0; HAS_NO_SLIP && axis < 3; axis++)
            terms[3 + axis] += to_word(along(couple_of(local_fields + row), axis) /
                                       (shared.load_unit * bodies[solid].radius));
    }
    commit_words(sums + summed * BODY_WORDS, terms, WRENCH_WORDS);
}

// The wetted sites of upright lines that keep their distance from each absorbing paddle. The partition that
// owns a site's cell samples it.
__kernel void gauge_paddles(SCENE_ARGUMENTS, uint sites_each, __global const fluid_halo *fluid_halo_fields,
                            __global const uint *fluid_starts, cell_window window, __global long *sums) {
    const uint index = get_global_id(0) / sites_each, site = get_global_id(0) % sites_each;
    if (index >= BODY_COUNT || site >= (uint)(bodies[index].gauge_rows * bodies[index].gauge_lines))
        return;
    __global const body_constants *body = bodies + index;
    const uint rows = (uint)body->gauge_rows;
    const real3 up = unit_vector(DIMENSIONS - 1);
    const real3 lever = VECTOR(body->gauge_foot) + (real)(site % rows) * body->gauge_rise * up +
                        (real)(site / rows) * VECTOR(body->gauge_across);
    coordinate position[DIMENSIONS];
    locate(VECTOR(body->reference) + lever + displacement_of(poses + index, lever) * (1 - up), position, &kc,
           &shared);
    if (!owns(position, &window))
        return;
    const footprint print = footprint_at(position, &window);
    real w_sum = 0;
    FOR_CANDIDATES (row, &print, fluid_starts, &window, &kc) {
        const fluid_halo b = fluid_halo_fields[row];
        if (b.density > shared.least_liquid_density)
            w_sum += pair_with_fluid(position, &b, &kc).w;
    }
    // The liquid's share of the kernel is 1/2 on a flat surface.
    const real share = w_sum * kc.weight_scale * kc.inverse_rest_density;
    commit_word(sums + index * BODY_WORDS, to_word(clamp(2 * share - REAL(0.5), REAL(0.0), REAL(1.0))));
}
