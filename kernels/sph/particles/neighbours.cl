// Cuts the owned rows into clusters and lists the particles within the cutoff of each.

#define CLUSTER_SIZE (LANES * SHARE)

// Whether an owned cell from `first` up to `end` along the axis may lie in another partition's halo.
SPH_INLINE bool is_near_cut(int first, int end, int axis, const cell_window *window) {
    const int low = window->owned.low[axis], high = window->owned.high[axis];
    const bool starts_inside = low > 0, ends_inside = high < window->cells[axis];
    const bool wraps = window->periodic[axis] && (starts_inside || ends_inside);
    return ((starts_inside || wraps) && first < low + CUTOFF_CELLS) ||
           ((ends_inside || wraps) && end > high - CUTOFF_CELLS);
}

// One work-item cuts a strip of up to `strip_cells` owned cells along x. A cluster spans at most
// `cluster_cells`, since one long list in a splash would hold up its whole warp. Without `clusters` this
// counts each strip's into `offsets`; with it, it writes them. The border, near a cut, comes first.
__kernel void cut_clusters(uint strip_count, uint strip_cells, uint cluster_cells,
                           __global const uint *starts, cell_window window, __global uint *offsets,
                           __global cluster *clusters) {
    TAKE_ITEM(strip, strip_count);
    const cell_box box = window.owned;
    const uint per_row = (box.high[0] - box.low[0] + strip_cells - 1) / strip_cells;
    const uint row = strip / per_row, rows = box.high[1] - box.low[1];
    const int x = box.low[0] + strip % per_row * strip_cells;
    const int y = box.low[1] + row % rows, z = box.low[2] + row / rows;
    const uint index = cell_index(x, y, z, &window);
    const uint end_cell = index + min((int)strip_cells, box.high[0] - x), end = starts[end_cell];
    const bool is_border_row = is_near_cut(y, y + 1, 1, &window) || is_near_cut(z, z + 1, 2, &window);
    uint border = clusters ? offsets[strip] : 0, interior = clusters ? offsets[strip_count + strip] : 0;
    for (uint first = starts[index], cell = index; first < end;) {
        while (starts[cell + 1] <= first)
            cell++;
        const uint count = min(starts[min(cell + cluster_cells, end_cell)] - first, (uint)CLUSTER_SIZE);
        const int along = x + (int)(cell - index);
        const bool is_border = is_border_row || is_near_cut(along, along + (int)cluster_cells, 0, &window);
        const uint place = is_border ? border++ : interior++;
        cluster members = {first, count};
        SETS(UNLIST)
        if (clusters)
            clusters[place] = members;
        first += count;
    }
    if (!clusters) {
        offsets[strip] = border;
        offsets[strip_count + strip] = interior;
    }
}

#define STARTS_ARGUMENT(set) , __global const uint *restrict set##_starts
#define COUNT_CANDIDATES(set)                                                                                \
    for (int piece = 0; set##_is_integrated && piece < piece_count(&window); piece++) {                      \
        const uint2 span = piece_rows(&print, piece, set##_starts, &window, &kc);                            \
        candidates += span.y - span.x;                                                                       \
    }

// Marks the clusters that have integrated particles in the cells around them. The others are dry and never
// run.
__kernel void mark_wet(uint count, __global const cluster *clusters, __global const own_local *local_fields,
                       cell_window window, sph_constants kc, __global uint *offsets SETS(STARTS_ARGUMENT)) {
    TAKE_ITEM(index, count);
    const footprint print = footprint_of(clusters[index], local_fields, &window);
    uint candidates = 0;
    SETS(COUNT_CANDIDATES)
#if HAS(OWN, keeps_running)
    for (uint member = 0; member < clusters[index].count; member++)
        candidates |= local_fields[clusters[index].first + member].keeps_running;
#endif
    offsets[index] = candidates > 0;
}

__kernel void keep_marked(uint count, __global const cluster *clusters, __global const uint *offsets,
                          __global cluster *kept) {
    const uint index = get_global_id(0);
    if (index < count && offsets[index + 1] > offsets[index])
        kept[offsets[index]] = clusters[index];
}

typedef SPH_JOIN(float, CLUSTER_SUFFIX) members_float;

SPH_INLINE bool any_below(members_float values, float limit) {
#if CLUSTER_SIZE == 1
    return values < limit;
#elif IS_GPU
    return any(values < limit);
#else
    // PoCL's any() branches on every lane.
    union {
        SPH_JOIN(char, CLUSTER_SUFFIX) all;
        ulong words[2];
    } below = {.words = {0, 0}};
    below.all = SPH_JOIN(convert_char, CLUSTER_SUFFIX)(values < limit);
    return (below.words[0] | below.words[1]) != 0;
#endif
}

// Places are measured from the first member, in cutoffs. With a member at a and a candidate at b,
// |a - b|^2 < 1 becomes |a|^2 - 2 a.b < 1 - |b|^2, which costs three multiplications a member.
typedef struct {
    coordinate origin[DIMENSIONS];
    members_float minus_twice[DIMENSIONS], square;
    members_float own_cutoff; // where h varies: its square
} cutoff_test;

SPH_INLINE float in_cutoffs(coordinate to, coordinate from, int axis, const sph_constants *k) {
    return (float)(int)leading_word(to - from) * (float)k->word_over_cutoff[axis];
}

// Where h varies each particle has its own cutoff, and a pair is listed if it lies within either.
SPH_INLINE float squared_cutoff(real listed_h, const sph_constants *k) {
    const float share = (float)(LISTED_GROWTH * listed_h / k->widest_smoothing);
    return share * share;
}

SPH_INLINE cutoff_test cutoff_test_of(cluster members, __global const own_local *local_fields,
                                      const sph_constants *k) {
    cutoff_test test;
    test.square = 0;
    FOR_AXES (axis) {
        union {
            members_float all;
            float each[CLUSTER_SIZE];
        } place;
        test.origin[axis] = local_fields[members.first].anchor[axis];
#pragma unroll
        for (uint member = 0; member < CLUSTER_SIZE; member++) {
            const uint row = members.first + min(member, members.count - 1);
            place.each[member] = in_cutoffs(local_fields[row].anchor[axis], test.origin[axis], axis, k);
        }
        test.minus_twice[axis] = -2 * place.all;
        test.square += place.all * place.all;
    }
    test.own_cutoff = 0;
#if TRAIT(OWN, variable_h)
    union {
        members_float all;
        float each[CLUSTER_SIZE];
    } cutoff;
#pragma unroll
    for (uint member = 0; member < CLUSTER_SIZE; member++)
        cutoff.each[member] =
            squared_cutoff(local_fields[members.first + min(member, members.count - 1)].anchor_smoothing, k);
    test.own_cutoff = cutoff.all;
#endif
    return test;
}

SPH_INLINE bool is_within_cutoff(const cutoff_test *test, const coordinate *rebuild_position,
                                 bool other_varies, float other_cutoff, const sph_constants *k) {
    const bool varies = other_varies || TRAIT(OWN, variable_h);
    members_float near =
        varies ? test->square - max(test->own_cutoff, (members_float)other_cutoff) : test->square;
    float limit = varies ? 0 : 1;
    FOR_AXES (axis) {
        const float place = in_cutoffs(rebuild_position[axis], test->origin[axis], axis, k);
        near = fma(test->minus_twice[axis], (members_float)place, near);
        limit = fma(-place, place, limit);
    }
    return any_below(near, limit);
}

// Entries wait in a register until there are four, since single stores would each cost a whole sector.
typedef struct {
    __global uint4 *quads;
    uint room, count;
    uint4 waiting;
} list_writer;

SPH_INLINE void list_add(list_writer *list, uint row) {
    list->waiting = (uint4)(list->waiting.yzw, row);
    if ((++list->count & 3) == 0 && list->count <= 4 * list->room)
        list->quads[(list->count / 4 - 1) * LIST_BLOCK] = list->waiting;
}

// Gives the length of the list, or UNLISTED if it does not fit, and starts the next list after it.
SPH_INLINE uint list_close(list_writer *list) {
    const uint count = list->count;
    while (list->count & 3)
        list_add(list, 0);
    const uint used = min(list->count / 4, list->room);
    list->quads += used * LIST_BLOCK;
    list->room -= used;
    list->count = 0;
    return count <= 4 * used ? count : UNLISTED;
}

// Four candidates at a time, so that their loads overlap.
#define LIST_SET(set)                                                                                        \
    for (int piece = 0; piece < piece_count(&window); piece++) {                                             \
        const uint2 span = piece_rows(&print, piece, set##_starts, &window, &kc);                            \
        for (uint row = span.x; row < span.y; row += 4) {                                                    \
            bool near[4];                                                                                    \
            _Pragma("unroll") for (uint step = 0; step < 4; step++) {                                        \
                const uint source = min(row + step, span.y - 1);                                             \
                LOAD_REBUILD_POSITION(rebuild_position, set##_local_fields, source);                         \
                const float other = squared_cutoff(set##_listed_h(set##_local_fields[source]), &kc);         \
                near[step] = is_within_cutoff(&test, rebuild_position, set##_variable_h, other, &kc) &       \
                             (row + step < span.y);                                                          \
            }                                                                                                \
            _Pragma("unroll") for (uint step = 0; step < 4; step++) if (near[step])                          \
                list_add(&list, row + step);                                                                 \
        }                                                                                                    \
    }

#define SOURCE_ARGUMENTS(set) , __global const set##_local *restrict set##_local_fields STARTS_ARGUMENT(set)
// Once a list does not fit, the later ones have no place.
#define LIST_SOURCE(set)                                                                                     \
    if (fits) {                                                                                              \
        LIST_SET(set)                                                                                        \
        members.listed[set##_index] = list_close(&list);                                                     \
        fits = members.listed[set##_index] != UNLISTED;                                                      \
    }

// A cluster left UNLISTED walks the cells instead, with the same result.
__kernel void list_neighbours(uint cluster_count, __global cluster *clusters,
                              __global const own_local *local_fields, cell_window window, sph_constants kc,
                              __global uint4 *restrict lists, uint list_quads SOURCES(SOURCE_ARGUMENTS)) {
    TAKE_ITEM(index, cluster_count);
    cluster members = clusters[index];
    const footprint print = footprint_of(members, local_fields, &window);
    const cutoff_test test = cutoff_test_of(members, local_fields, &kc);
    list_writer list = {lists + list_start(index, list_quads), list_quads, 0, (uint4)(0)};
    bool fits = true;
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
