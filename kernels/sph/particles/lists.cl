// Lists the particles within the cutoff of each cluster.

// Candidates are tested in batches.
#if IS_GPU
#define BATCH 8
#else
#define BATCH 16
#endif
typedef SPH_JOIN(float, BATCH) batch;
typedef SPH_JOIN(uint, BATCH) batch_words;

// A place packs a coarse position into one word, so that one load brings several candidates. Along each axis
// it wraps beyond the reach of a cluster. As in engine/sph/particles/constants.c.
#define PLACE_BITS(axis) ((axis) == 0 ? 12 : 10)
#define PLACE_SHIFT(axis) ((axis) == 0 ? 0 : 2 + 10 * (axis))

// The bits of the place lead the word. Lists that last one step are made from the present positions.
SPH_INLINE uint place_word(__global const own_halo *halo_fields, __global const own_local *local_fields,
                           uint row, int axis, const sph_constants *k) {
    return leading_word(LISTS_EACH_STEP ? halo_fields[row].position[axis] : local_fields[row].anchor[axis]) *
           (uint)k->place_factor[axis];
}

__kernel void pack_places(uint count, __global const own_halo *halo_fields,
                          __global const own_local *local_fields, sph_constants kc, __global uint *places) {
    TAKE_ITEM(row, count);
    uint place = 0;
    FOR_AXES (axis)
        place |= (place_word(halo_fields, local_fields, row, axis, &kc) & ~(UINT_MAX >> PLACE_BITS(axis))) >>
                 PLACE_SHIFT(axis);
    places[row] = place;
}

// Places are measured from the first member, in cutoffs. With a member at a and a candidate at b,
// |a - b|^2 is |b|^2 + |a|^2 - 2 a.b, which costs three multiplications a member.
typedef struct {
    uint origin[DIMENSIONS];
    float minus_twice[LANES][DIMENSIONS], square[LANES];
    float fixed_reach, own_reach[LANES]; // squared
} cutoff_test;

SPH_INLINE float squared_reach(real share_of_cutoff, const sph_constants *k) {
    const float reach = (float)(share_of_cutoff + k->place_error);
    return reach * reach;
}

// Where h varies each particle has its own cutoff, and a pair is listed if it lies within either.
#define VARIABLE_REACH(listed_h, k) squared_reach(LISTED_GROWTH *(listed_h) / (k)->widest_smoothing, k)

SPH_INLINE void prepare_test(cutoff_test *test, cluster members, __global const own_halo *halo_fields,
                             __global const own_local *local_fields, const sph_constants *k) {
    test->fixed_reach = squared_reach(LISTS_EACH_STEP ? k->support_over_cutoff : 1, k);
    for (uint member = 0; member < LANES; member++) {
        const uint row = members.first + min(member, members.count - 1u);
        test->square[member] = 0;
        FOR_AXES (axis) {
            const uint word = place_word(halo_fields, local_fields, row, axis, k);
            if (member == 0)
                test->origin[axis] = word;
            const float place = (float)(int)(word - test->origin[axis]) * (float)k->place_over_cutoff[axis];
            test->minus_twice[member][axis] = -2 * place;
            test->square[member] += place * place;
        }
        test->own_reach[member] = VARIABLE_REACH(TRAIT(OWN, listed_h)(local_fields[row]), k);
    }
}

// Negative for the candidates that are within reach of a member.
SPH_INLINE batch test_batch(const cutoff_test *test, batch_words places, bool source_varies,
                            batch source_reach, const sph_constants *k) {
    const bool varies = source_varies || TRAIT(OWN, variable_h);
    batch place[DIMENSIONS];
    FOR_AXES (axis)
        place[axis] = SPH_JOIN(convert_float, BATCH)(
                          SPH_JOIN(as_int, BATCH)((places << PLACE_SHIFT(axis)) - test->origin[axis])) *
                      (float)k->place_over_cutoff[axis];
    batch least = varies ? -max(source_reach, test->own_reach[0]) : (batch)0;
#pragma unroll
    for (uint member = 1; member < LANES; member++) {
        batch excess =
            test->square[member] - (varies ? max(source_reach, test->own_reach[member]) : (batch)0);
        FOR_AXES (axis)
            excess = fma(place[axis], (batch)test->minus_twice[member][axis], excess);
        least = excess < least ? excess : least;
    }
    least -= varies ? 0 : test->fixed_reach;
    FOR_AXES (axis)
        least = fma(place[axis], place[axis], least);
    return least;
}

// A bit for each negative value, the first highest.
SPH_INLINE uint append_signs(uint mask, batch values) {
    const batch_words signs = SPH_JOIN(as_uint, BATCH)(values) >> 31;
#if IS_GPU
    FOR_EACH (lane, BATCH)
        mask = 2 * mask + ((const uint *)&signs)[lane];
    return mask;
#else
    const uint8 eight = signs.lo << 8 | signs.hi;
    const uint4 four = eight.lo << 4 | eight.hi;
    const uint2 two = four.lo << 2 | four.hi;
    return mask << BATCH | two.x << 1 | two.y;
#endif
}

SPH_INLINE batch_words load_places(__global const uint *restrict places) {
    batch_words words;
    FOR_EACH (quad, BATCH / 4)
        ((uint4 *)&words)[quad] = ((__global const uint4 *)places)[quad];
    return words;
}

// The mask of a run that starts at `base`, for its first `count` rows.
#define DEFINE_TEST(set)                                                                                     \
    SPH_INLINE uint test_##set(const cutoff_test *test, uint base, uint count,                               \
                               __global const uint *restrict places, __global const set##_local *locals,     \
                               const sph_constants *k) {                                                     \
        uint mask = 0, tested = 0;                                                                           \
        _Pragma("unroll 1") for (; tested < count; tested += BATCH) {                                        \
            union {                                                                                          \
                batch all;                                                                                   \
                float each[BATCH];                                                                           \
            } reach = {0};                                                                                   \
            FOR_EACH (lane, set##_variable_h ? BATCH : 0)                                                    \
                reach.each[lane] =                                                                           \
                    VARIABLE_REACH(set##_listed_h(locals[base + min(tested + lane, count - 1)]), k);         \
            mask = append_signs(mask, test_batch(test, load_places(places + base + tested),                  \
                                                 set##_variable_h, reach.all, k));                           \
        }                                                                                                    \
        return mask >> (tested - count) << (32 - count);                                                     \
    }
SOURCES(DEFINE_TEST)

// Runs start at a multiple of four, so that their places are aligned. Once a list does not fit, the later
// ones have no place.
#if HAS_VECTORS
// No branch waits for a test: an empty run is written too, and then overwritten, so a list needs one to
// spare.
#define LIST_SOURCE(set)                                                                                     \
    members.listed[set##_index] = 0;                                                                         \
    pieces = 0;                                                                                              \
    for (int piece = 0; members.near_sets >> set##_index & 1 && piece < piece_count(&window); piece++) {     \
        firsts[pieces] = set##_starts[first_cells[piece]];                                                   \
        ends[pieces] = set##_starts[end_cells[piece]];                                                       \
        pieces += firsts[pieces] < ends[pieces];                                                             \
    }                                                                                                        \
    for (int piece = 0; piece < pieces; piece++)                                                             \
        for (uint row = firsts[piece], base = row & ~3u; row < ends[piece]; row = base += 32) {              \
            const uint mask = test_##set(&test, base, min(ends[piece] - base, 32u), set##_places,            \
                                         set##_local_fields, &kc) &                                          \
                              UINT_MAX >> (row - base);                                                      \
            list[min(runs, list_runs - 1) * LIST_BLOCK] = (uint2)(base, mask);                               \
            runs += mask != 0;                                                                               \
            members.listed[set##_index] += (mask != 0) * LENGTH_OF_RUN + popcount(mask);                     \
        }                                                                                                    \
    if (runs >= list_runs)                                                                                   \
        members.listed[set##_index] = UNLISTED;
#else
#define LIST_SOURCE(set)                                                                                     \
    members.listed[set##_index] = 0;                                                                         \
    pieces = members.near_sets >> set##_index & 1 ? piece_count(&window) : 0;                                \
    ahead = pieces > 0 ? piece_rows(&print, 0, set##_starts, &window, &kc) : (uint2)0;                       \
    for (int piece = 1; piece <= pieces; piece++) {                                                          \
        const uint2 span = ahead;                                                                            \
        ahead = piece_rows(&print, min(piece, pieces - 1), set##_starts, &window, &kc);                      \
        for (uint row = span.x, base = row & ~3u; row < span.y; row = base += 32) {                          \
            const uint mask =                                                                                \
                test_##set(&test, base, min(span.y - base, 32u), set##_places, set##_local_fields, &kc) &    \
                UINT_MAX >> (row - base);                                                                    \
            if (mask != 0 && runs < list_runs)                                                               \
                list[runs * LIST_BLOCK] = (uint2)(base, mask);                                               \
            runs += mask != 0;                                                                               \
            members.listed[set##_index] += (mask != 0) * LENGTH_OF_RUN + popcount(mask);                     \
        }                                                                                                    \
    }                                                                                                        \
    if (runs > list_runs)                                                                                    \
        members.listed[set##_index] = UNLISTED;
#endif

#define SOURCE_ARGUMENTS(set)                                                                                \
    , __global const set##_local *restrict set##_local_fields,                                               \
        __global const uint *restrict set##_places STARTS_ARGUMENT(set)

// A cluster left UNLISTED walks the cells instead, with the same result.
__kernel void list_neighbours(uint cluster_count, __global cluster *clusters,
                              __global const own_halo *halo_fields, __global const own_local *local_fields,
                              cell_window window, sph_constants kc, __global uint2 *restrict lists,
                              uint list_runs SOURCES(SOURCE_ARGUMENTS)) {
    TAKE_ITEM(index, cluster_count);
    cluster members = clusters[index];
    const footprint print = footprint_of(members, local_fields, &window);
    cutoff_test test;
    prepare_test(&test, members, halo_fields, local_fields, &kc);
    __global uint2 *list = lists + list_start(index, list_runs);
    uint runs = 0;
    int pieces;
#if HAS_VECTORS
    enum { MOST_PIECES = 2 * NEIGHBOUR_ROWS };
    uint first_cells[MOST_PIECES], end_cells[MOST_PIECES], firsts[MOST_PIECES], ends[MOST_PIECES];
    for (int piece = 0; piece < piece_count(&window); piece++) {
        const uint2 cells = piece_cells(&print, piece, &window, &kc);
        first_cells[piece] = cells.x;
        end_cells[piece] = cells.y;
    }
#else
    uint2 ahead;
#endif
    SOURCES(LIST_SOURCE)
    clusters[index] = members;
}

#if TRAIT(OWN, variable_h)
// A kernel that outgrows its cutoff within a stage is missing from its neighbours' lists. These two make the
// partition walk the cells until the next rebuild.
__kernel void find_outgrown(uint count, __global const own_halo *halo_fields,
                            __global const own_local *local_fields, __global uint *outgrown) {
    const uint row = get_global_id(0);
    if (row < count && halo_fields[row].smoothing_length > LISTED_GROWTH * local_fields[row].anchor_smoothing)
        atomic_or(outgrown, 1);
}

__kernel void drop_lists(uint cluster_count, __global cluster *clusters, __global const uint *outgrown) {
    const uint index = get_global_id(0);
    for (int set = 0; set < SET_COUNT && index < cluster_count && *outgrown; set++)
        clusters[index].listed[set] = UNLISTED;
}
#endif
