// What the partitions add up for the bodies at each stage. A term is scaled to about 1 or less and becomes an
// integer before any addition, so no order matters.

// As in engine/sph/physics/bodies/state.h. Each body has a wrench, a force and then a torque over its radius;
// a paddle keeps its gauge there. Behind them each free body has the words of its contact with each solid.
enum { WRENCH_WORDS = 6 };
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
    return BODY_COUNT * WRENCH_WORDS + contact_index(keeper, other) * CONTACT_WORDS;
}

SPH_INLINE real3 lever_of(__global const wall_detail *detail, __global const body_constants *body,
                          const sph_numbers *k) {
    coordinate home[DIMENSIONS];
    FOR_AXES (axis)
        home[axis] = detail->home[axis];
    return place_of(home, k) - VECTOR(body->reference);
}

SPH_INLINE real3 load_of(__global const wall_detail *detail) {
    return (real3)(detail->load[0], detail->load[1], DIMENSIONS == 3 ? detail->load[DIMENSIONS - 1] : 0);
}

// The fluid's wrench on each free body. Work-items stride over the wet clusters, so that few commit.
__kernel void sum_wrenches(uint cluster_count, __global const cluster *clusters,
                           __global const wall_detail *details, __global const body_constants *bodies,
                           __global const body_pose *poses, sph_numbers numbers, body_numbers shared,
                           __global long *sums) {
    long terms[WRENCH_WORDS] = {0};
    uint summed = 0;
    for (uint index = get_global_id(0); index < cluster_count; index += get_global_size(0))
        for (uint row = clusters[index].first, end = row + clusters[index].count; row < end; row++) {
            const uint solid = details[row].solid;
            if (solid >= BODY_COUNT || bodies[solid].kind != FREE)
                continue;
            if (solid != summed)
                commit_words(sums + summed * WRENCH_WORDS, terms, WRENCH_WORDS);
            summed = solid;
            const real3 arm = turned(TURN(poses + solid), lever_of(details + row, bodies + solid, &numbers));
            add_wrench(terms, load_of(details + row) / shared.load_unit, arm / bodies[solid].radius);
        }
    commit_words(sums + summed * WRENCH_WORDS, terms, WRENCH_WORDS);
}

// The wetted sites of upright lines that keep their distance from each absorbing paddle. The partition that
// owns a site's cell samples it.
__kernel void gauge_paddles(uint sites_each, __global const fluid_record *fluid_records,
                            __global const uint *fluid_starts, __global const body_constants *bodies,
                            __global const body_pose *poses, cell_window window, sph_numbers numbers,
                            body_numbers shared, __global long *sums) {
    const uint index = get_global_id(0) / sites_each, site = get_global_id(0) % sites_each;
    if (index >= BODY_COUNT || site >= (uint)(bodies[index].gauge_rows * bodies[index].gauge_lines))
        return;
    __global const body_constants *body = bodies + index;
    const uint rows = (uint)body->gauge_rows;
    const real3 up = unit_vector(DIMENSIONS - 1);
    const real3 lever = VECTOR(body->gauge_foot) + (real)(site % rows) * body->gauge_rise * up +
                        (real)(site / rows) * VECTOR(body->gauge_across);
    coordinate position[DIMENSIONS];
    locate(VECTOR(body->reference) + lever + displacement_of(poses + index, lever) * (1 - up), position,
           &numbers, &shared);
    if (!owns(position, &window))
        return;
    const footprint print = footprint_at(position, &window);
    real shapes = 0;
    FOR_CANDIDATES (row, &print, fluid_starts, &window, &numbers) {
        const fluid_record b = fluid_records[row];
        if (b.density > shared.least_liquid_density)
            shapes += pair_with_fluid(position, &b, &numbers).shape;
    }
    // The liquid's share of the kernel is 1/2 on a flat surface.
    const real share = shapes * numbers.weight_scale * numbers.inverse_rest_density;
    commit_word(sums + index * WRENCH_WORDS, to_word(clamp(2 * share - REAL(0.5), REAL(0.0), REAL(1.0))));
}
