// Cuts the owned rows into clusters and lists the particles within reach of each.

#define CLUSTER_SIZE (LANES * SHARE)

// Whether an owned cell from `first` up to `end` along the axis may lie in another partition's halo.
SPH_INLINE bool is_near_cut(int first, int end, int axis, const cell_window *window) {
    const int low = window->owned.low[axis], high = window->owned.high[axis];
    const bool starts_inside = low > 0, ends_inside = high < window->cells[axis];
    const bool wraps = window->periodic[axis] && (starts_inside || ends_inside);
    return ((starts_inside || wraps) && first < low + CELL_REACH) ||
           ((ends_inside || wraps) && end > high - CELL_REACH);
}

// One work-item cuts a strip of up to `strip_cells` owned cells along x. A cluster spans at most
// `cluster_cells`, since one long list in a splash would hold up its whole warp. Without `clusters` this
// counts each strip's into `offsets`; with it, it writes them. The border, near a cut, comes first.
__kernel void cut_clusters(uint strip_count, uint strip_cells, uint cluster_cells,
                           __global const uint *starts, cell_window window, __global uint *offsets,
                           __global cluster *clusters) {
    const uint strip = get_global_id(0);
    if (strip >= strip_count)
        return;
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
        if (clusters)
            clusters[place] = (cluster){first, count, {UNLISTED, UNLISTED}};
        first += count;
    }
    if (!clusters) {
        offsets[strip] = border;
        offsets[strip_count + strip] = interior;
    }
}

// Marks the clusters that have fluid in the cells around them. The others are dry and never run.
__kernel void mark_wet(uint count, __global const cluster *clusters, __global const own_detail *details,
                       __global const uint *fluid_starts, cell_window window, sph_numbers numbers,
                       __global uint *offsets) {
    const uint index = get_global_id(0);
    if (index >= count)
        return;
    const footprint print = footprint_of(clusters[index], details, &window);
    uint candidates = 0;
    for (int piece = 0; piece < piece_count(&window); piece++) {
        const uint2 span = piece_rows(&print, piece, fluid_starts, &window, &numbers);
        candidates += span.y - span.x;
    }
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

// Places are measured from the first member, in reaches. With a member at a and a candidate at b,
// |a - b|^2 < 1 becomes |a|^2 - 2 a.b < 1 - |b|^2, which costs three multiplications a member.
typedef struct {
    coordinate origin[DIMENSIONS];
    members_float minus_twice[DIMENSIONS], square;
    members_float own_reach; // of a gas: its square
} reach_test;

SPH_INLINE float in_reaches(coordinate to, coordinate from, int axis, const sph_numbers *k) {
    return (float)(int)leading_word(to - from) * (float)k->word_over_reach[axis];
}

// In a gas each particle has its own reach, and a pair is listed if either one reaches the other.
#if IS_GAS
SPH_INLINE float fluid_reach(__global const fluid_detail *detail, const sph_numbers *k) {
    const float share = (float)(LISTED_GROWTH * detail->anchor_smoothing / k->widest_smoothing);
    return share * share;
}
#else
#define fluid_reach(detail, k) 0.0f
#endif
#define wall_reach(detail, k) 0.0f

SPH_INLINE reach_test reach_test_of(cluster members, __global const own_detail *details,
                                    const sph_numbers *k) {
    reach_test test;
    test.square = 0;
    FOR_AXES (axis) {
        union {
            members_float all;
            float each[CLUSTER_SIZE];
        } place;
        test.origin[axis] = details[members.first].anchor[axis];
#pragma unroll
        for (uint member = 0; member < CLUSTER_SIZE; member++) {
            const coordinate anchor = details[members.first + min(member, members.count - 1)].anchor[axis];
            place.each[member] = in_reaches(anchor, test.origin[axis], axis, k);
        }
        test.minus_twice[axis] = -2 * place.all;
        test.square += place.all * place.all;
    }
    test.own_reach = 0;
#if IS_GAS && OWN_SET == FLUID
    union {
        members_float all;
        float each[CLUSTER_SIZE];
    } reach;
#pragma unroll
    for (uint member = 0; member < CLUSTER_SIZE; member++)
        reach.each[member] = fluid_reach(details + members.first + min(member, members.count - 1), k);
    test.own_reach = reach.all;
#endif
    return test;
}

SPH_INLINE bool is_within_reach(const reach_test *test, const coordinate *anchor, float other_reach,
                                const sph_numbers *k) {
    members_float near =
        IS_GAS ? test->square - max(test->own_reach, (members_float)other_reach) : test->square;
    float limit = IS_GAS ? 0 : 1;
    FOR_AXES (axis) {
        const float place = in_reaches(anchor[axis], test->origin[axis], axis, k);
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
        const uint2 span = piece_rows(&print, piece, set##_starts, &window, &numbers);                       \
        for (uint row = span.x; row < span.y; row += 4) {                                                    \
            bool near[4];                                                                                    \
            _Pragma("unroll") for (uint step = 0; step < 4; step++) {                                        \
                const uint source = min(row + step, span.y - 1);                                             \
                LOAD_ANCHOR(anchor, set##_details, source);                                                  \
                near[step] = is_within_reach(&test, anchor, set##_reach(set##_details + source, &numbers),   \
                                             &numbers) &                                                     \
                             (row + step < span.y);                                                          \
            }                                                                                                \
            _Pragma("unroll") for (uint step = 0; step < 4; step++) if (near[step])                          \
                list_add(&list, row + step);                                                                 \
        }                                                                                                    \
    }

// A cluster left UNLISTED walks the cells instead, with the same result.
__kernel void list_neighbours(uint count, __global cluster *clusters, __global const own_detail *details,
                              __global const fluid_detail *restrict fluid_details,
                              __global const wall_detail *restrict wall_details,
                              __global const uint *restrict fluid_starts,
                              __global const uint *restrict wall_starts, cell_window window,
                              sph_numbers numbers, __global uint4 *restrict lists, uint list_quads) {
    const uint index = get_global_id(0);
    if (index >= count)
        return;
    cluster members = clusters[index];
    const footprint print = footprint_of(members, details, &window);
    const reach_test test = reach_test_of(members, details, &numbers);
    list_writer list = {lists + list_start(index, list_quads), list_quads, 0, (uint4)(0)};
    LIST_SET(fluid)
    members.listed[FLUID] = list_close(&list);
    if (OWN_SET == FLUID && members.listed[FLUID] != UNLISTED) {
        LIST_SET(wall)
        members.listed[WALL] = list_close(&list);
    }
    clusters[index] = members;
}

#if IS_GAS && OWN_SET == FLUID
// A kernel that outgrows its reach within a stage is missing from its neighbours' lists. These two make the
// partition walk the cells until the next rebuild.
__kernel void find_outgrown(uint count, __global const own_record *records,
                            __global const own_detail *details, __global uint *outgrown) {
    const uint row = get_global_id(0);
    if (row < count && records[row].smoothing_length > LISTED_GROWTH * details[row].anchor_smoothing)
        atomic_or(outgrown, 1);
}

__kernel void drop_lists(uint count, __global cluster *clusters, __global const uint *outgrown) {
    const uint index = get_global_id(0);
    if (index < count && *outgrown)
        clusters[index].listed[FLUID] = clusters[index].listed[WALL] = UNLISTED;
}
#endif
